"""A config made from kubeadm's configs, their ConfigMaps, a descheduler policy, or a cluster's Nodes."""

from gen.importing.assemble import Imported, import_config

__all__ = ["Imported", "import_config"]

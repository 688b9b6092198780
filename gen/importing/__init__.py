"""A config made from kubeadm's configs, their ConfigMaps, or a descheduler policy."""

from gen.importing.assemble import Imported, import_config

__all__ = ["Imported", "import_config"]

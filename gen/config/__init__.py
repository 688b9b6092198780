"""The config: read in layers, typed, defaulted and validated."""

from gen.config.load import load_config
from gen.config.model import Config, EnabledAddon, Pool

__all__ = ["Config", "EnabledAddon", "Pool", "load_config"]

"""The former home of `NoSampler`, until its last importer has moved."""

from imbal.methods.samplers.sampler import NoSampler

__all__ = ["NoSampler"]

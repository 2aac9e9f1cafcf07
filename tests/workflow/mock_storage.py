"""As much of a storage plugin as Snakemake needs in order to accept its name."""

from snakemake_interface_storage_plugins.storage_object import StorageObjectRead, StorageObjectWrite
from snakemake_interface_storage_plugins.storage_provider import StorageProviderBase


class StorageProvider(StorageProviderBase):
    example_queries = rate_limiter_key = default_max_requests_per_second = None
    use_rate_limiter = is_valid_query = None


class StorageObject(StorageObjectRead, StorageObjectWrite):
    pass

"""The Dialog package's own JSON importer and exporter, with what each of them loses."""

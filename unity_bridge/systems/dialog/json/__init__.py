"""The Dialog package's own JSON importer and exporter, with what each of them loses."""

from unity_bridge.systems.dialog.json.format import FORMAT as FORMAT

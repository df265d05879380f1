- id: unity-bridge-validate
  name: unity-bridge validate
  description: Check Unity files and Behaviour assets for faults
  entry: unity-bridge validate
  language: python
  files: (?i)\.(asset|unity|prefab|mat|anim|controller|overridecontroller|playable|mixer|preset|meta|b3)$
  require_serial: true

# Sources and tests: meshes

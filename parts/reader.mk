# Sources and tests: reader

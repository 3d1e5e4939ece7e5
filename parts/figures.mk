# Sources and tests: figures

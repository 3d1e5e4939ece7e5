# Sources and tests: schemes

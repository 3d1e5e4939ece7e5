# Sources and tests: runner

# Sources and tests: verdicts

"""The work of each workflow rule. A stage takes its specification from `study.plan` and what earlier stages made."""

"""Deep-case models behind one protocol, `CaseModel`."""

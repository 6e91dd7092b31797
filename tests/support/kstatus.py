"""A model of how kstatus judges a custom resource. It shares no code with the controllers."""

CURRENT, IN_PROGRESS, FAILED, TERMINATING = "Current", "InProgress", "Failed", "Terminating"
_ABNORMAL = {"Reconciling": IN_PROGRESS, "Stalled": FAILED}


def of(obj):
    metadata, status = obj["metadata"], obj.get("status", {})
    if metadata.get("deletionTimestamp"):
        return TERMINATING
    generations = {metadata.get("generation"), status.get("observedGeneration")} - {None}
    if len(generations) == 2:
        return IN_PROGRESS
    # It never looks at a condition's own observedGeneration, and the first of these two in the list wins.
    states = [(each["type"], each["status"]) for each in status.get("conditions", ())]
    for type_, state in states:
        if type_ in _ABNORMAL and state == "True":
            return _ABNORMAL[type_]
    return CURRENT if dict(states).get("Ready", "True") == "True" else IN_PROGRESS

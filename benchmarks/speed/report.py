"""The figures as the tables of docs/benchmarks.md."""

MS, KB, MB = (1e-3, "ms"), (1e3, "KB"), (1e6, "MB")

COMPARED = {
    "Enter to first token, 10 messages": ("send 10", MS),
    "The same, 1,000 messages": ("send 1000", MS),
    "The same, 5,000 messages": ("send 5000", MS),
    "The turn that compacts": ("compacting turn", MS),
    "Cold open, 5,000 messages": ("open 5000", MS),
    "Transferred for that": ("transferred 5000", KB),
    "First-token delay added to 50 replies at once": ("crowd", MS),
    "The same, for the slowest of them": ("crowd slowest", MS),
    "Delay added to their last word": ("crowd end", MS),
    "Start to first page": ("start", MS),
    "Memory, idle": ("idle memory", MB),
    "Memory, after the runs": ("memory", MB),
    "Installed size": ("size", MB),
}
OWN = {
    "Send, 50,000 messages against 1,000": ("send 50000", "send 1000"),
    "Cold open, 50,000 messages against 1,000": ("open 50000", "open 1000"),
    "The turn that compacts against the turns before it": ("compacting turn", "ordinary turn"),
}


def tables(ours, theirs):
    lines = ["| | Longthread | Open WebUI | Theirs ÷ ours |", "|---|---|---|---|"]
    for label, (name, unit) in COMPARED.items():
        both = f"{_shown(ours[name], unit)} | {_shown(theirs[name], unit)}"
        lines.append(f"| {label} | {both} | {theirs[name] / ours[name]:.1f} |")
    failed = [each["crowd failures"] for each in (ours, theirs)]
    lines.append(f"| Of the 50, those that failed | {failed[0]} | {failed[1]} | |")
    lines += ["", "| Longthread alone | Times | Ratio |", "|---|---|---|"]
    for label, (name, base) in OWN.items():
        both = f"{_shown(ours[name], MS)}, {_shown(ours[base], MS)}"
        lines.append(f"| {label} | {both} | {ours[name] / ours[base]:.2f} |")
    lines.append(f"| A 200-page PDF, until it is ready | {_shown(ours['pdf'], MS)} | |")
    return "\n".join(lines)


def _shown(value, unit):
    size, name = unit
    return f"{value / size:,.0f} {name}"

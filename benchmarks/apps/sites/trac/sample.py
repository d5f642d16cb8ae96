"""What Trac is seeded with. The tasks that read take their answers from here."""

from itertools import product

PROJECT = "Shelfmark"
DEVELOPERS = ["ann", "anna", "bo", "emil", "fay", "gus", "hedda"]
# name: owner, the pages that tickets are about
COMPONENTS = {
    "Catalogue": ("ann", ["Book list", "Author list"]),
    "Catalogue import": ("anna", ["Import history", "Import preview"]),
    "Loans": ("bo", ["Loan list", "Overdue loan list"]),
    "Members": ("fay", ["Member list", "Member history"]),
    "Reports": ("gus", ["Monthly report", "Yearly report"]),
    "Reservations": ("hedda", ["Waiting list", "Pickup list"]),
}
MILESTONES = {"Release 2.4": "2027-03-12", "Release 2.4.1": "2027-04-23", "Release 3.0": "2027-10-01"}
VERSIONS = ["2.0", "2.0 beta", "2.1", "2.1 beta", "2.1 beta 2", "2.2", "2.2.1", "2.3", "2.3 preview"]
PRIORITIES = ["blocker", "critical", "major", "minor", "trivial"]
# what is wrong or wished for: the ticket's type
TOPICS = {
    "loads slowly": "defect",
    "loses its sort order": "defect",
    "shows dates in the wrong format": "defect",
    "is cut off when printed": "defect",
    "cannot be used by keyboard": "defect",
    "needs a filter by branch": "enhancement",
    "needs a spreadsheet export": "enhancement",
    "should remember its columns": "enhancement",
    "lacks a help text": "task",
    "lacks a Swedish translation": "task",
    "has no tests": "task",
}
_PAGES = [(component, page) for component, (_, pages) in COMPONENTS.items() for page in pages]
TICKETS = {
    number: {
        "summary": f"{page} {topic}",
        "description": f"Noted at the front desk: the {page.lower()} {topic}.",
        "type": TOPICS[topic],
        "component": component,
        "priority": PRIORITIES[(number + number // 12) % 5],
        "milestone": list(MILESTONES)[(number + number // 12) % 3],
        "version": ["2.2", "2.2.1", "2.3"][number % 3],
        "reporter": DEVELOPERS[(number + 3) % 7],
        "owner": DEVELOPERS[number % 7],
        "status": "closed" if number % 11 == 0 else "new",
        "resolution": "fixed" if number % 11 == 0 else "",
    }
    for number, (topic, (component, page)) in enumerate(product(TOPICS, _PAGES), 1)
}
WIKI = {
    "ReleaseChecklist": "= Release checklist\n\n * Run the tests\n * Update the change log",
    "ReleaseChecklistOld": "= Release checklist before 2.0\n\n * Copy the files to the server",
    "CodingStyle": "= Coding style\n\n * Keep functions short\n * Name things in English",
    "SupportRota": "= Support rota\n\n * Monday: ann\n * Wednesday: bo",
    "MeetingNotes": "= Meeting notes\n\n * Printing comes first in 2.4",
}

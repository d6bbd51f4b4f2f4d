"""Branches 2 to 13. Each takes a fresh run, and returns where its proof lies in the chain."""

from kkini.rehearsal.branches import ending, intake, replies

BRANCHES = {
    2: ("ambiguous_height", intake.fixed_issue),
    3: ("goal_against_target", intake.fixed_issue),
    4: ("holds", intake.holds),
    5: ("stale_digests", intake.stale_digests),
    6: ("later_field", intake.later_field),
    7: ("crash_after_reconciliation", intake.crash_after_reconciliation),
    8: ("failed_generation", replies.failed_generation),
    9: ("failed_card_edit", replies.failed_card_edit),
    10: ("unknown_delivery", replies.unknown_delivery),
    11: ("failed_cleanup", ending.failed_cleanup),
    12: ("two_cleanups", ending.two_cleanups),
    13: ("preview", intake.preview),
}

"""Screening of customers' messages for danger and for news that a coach must know."""

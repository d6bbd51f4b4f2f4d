"""Tables that people bring or take away: CSV and xlsx."""

"""Read a table of students and their teams."""

from mjcourse.classroom.rosters.student import normalised
from mjcourse.errors import InputError
from mjcourse.io.tables import parse_sheet

# Canvas's export of a group set has group_name, login_id and canvas_user_id.
_TEAM = ("team", "group", "group name", "team name")
_WHO = ("student", "canvas user id", "login id", "email", "email address", "username", "id", "name")


def parse_teams(text: str, name: str) -> list[tuple[str, str]]:
    """Each member, beside their team's name. A row with no team is someone who works alone."""
    sheet = parse_sheet(text, name)
    team, who = sheet.column(*_TEAM), sheet.column(*_WHO)
    if not (team and who):
        raise InputError(
            f"{name}:{sheet.heading_line}: name two columns `student` and `team`, and give each"
            " student a row."
        )
    sheet.report_titles()
    sheet.report_unused_columns([team, who])
    teams: dict[str, str] = {}
    for line, row in sheet.rows:
        if row[team] and not row[who]:
            raise InputError(f"{name}:{line}: this row of {row[team]} has no student. Add one.")
        if row[team] and teams.setdefault(normalised(row[who]), row[team]) != row[team]:
            earlier = teams[normalised(row[who])]
            raise InputError(f"{name}:{line}: {row[who]} is also in {earlier}. Keep one row.")
    return [(row[team], row[who]) for _, row in sheet.rows if row[team]]

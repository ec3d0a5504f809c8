from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from babel.dates import format_datetime
from hypothesis import given
from hypothesis import strategies as st

from mjcourse.classroom.dates import parse_time
from mjcourse.classroom.rosters.submission_times import parse_times
from mjcourse.errors import InputError

BERLIN = ZoneInfo("Europe/Berlin")
MOMENT = datetime(2020, 9, 23, 19, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        "2020-09-23 21:00",
        "2020-09-23T19:00:00.000Z",
        "2020-09-23T14:00-05:00",
        "20200923T190000Z",
        "2020-09-23 19:00:00 UTC",
        "2020-09-23 15:00:00 -0400",
        "Wednesday, September 23, 2020, 9:00 PM",
        "Wednesday, 23 September 2020, 9:00\u202fPM",
        "Mittwoch, 23. September 2020, 21:00",
        "miércoles, 23 de septiembre de 2020, 21:00",
        "2020年 09月 23日(水曜日) 21:00",
        "9/23/20 9:00:00 pm",
        "23/09/2020 21:00",
        "23.09.2020 21:00",
        "23-Sep-20 21:00",
        "Sep 23rd, 2020 at 9pm",
        "44097.875",
        "2020년 9월 23일 수요일 오후 9:00",
        "2020年09月23日 星期三 下午9:00",
        "środa, 23 września 2020, 21:00",
        "среда, 23 сентября 2020, 21:00",
        "keskiviikko, 23. syyskuuta 2020, 21.00",
        "quarta-feira, 23 de setembro de 2020 às 21:00",
        "mercredi 23 septembre 2020, 21h00",
        "23 Sept 2020 9:00 p.m.",
        "23.09.2020, 21:00 Uhr",
    ],
)
def test_one_moment_in_many_spellings(text):
    assert parse_time(text, BERLIN) == MOMENT


@given(
    st.datetimes(datetime(2000, 1, 1), datetime(2099, 1, 1)).map(lambda t: t.replace(fold=0)),
    st.integers(-720, 840),
)
def test_what_python_writes_is_read_back(naive, minutes):
    moment = naive.replace(tzinfo=timezone(timedelta(minutes=minutes)))
    assert parse_time(moment.isoformat(), BERLIN) == moment
    moodle = naive.strftime("%A, %d %B %Y, %I:%M %p")
    assert parse_time(moodle, UTC) == naive.replace(second=0, microsecond=0, tzinfo=UTC)


@given(
    st.datetimes(datetime(2020, 1, 1), datetime(2099, 1, 1)),
    st.sampled_from(
        [
            "en",
            "de",
            "es",
            "fr",
            "it",
            "nl",
            "pt",
            "pl",
            "ru",
            "uk",
            "cs",
            "fi",
            "sv",
            "da",
            "nb",
            "tr",
            "el",
            "ro",
            "hr",
            "ca",
            "id",
        ]
    ),
)
def test_a_date_in_moodles_form_is_never_misread(moment, language):
    text = format_datetime(moment, "EEEE, d MMMM y, HH:mm", locale=language)
    assert parse_time(text, UTC) == moment.replace(second=0, microsecond=0, tzinfo=UTC)


def test_a_bare_date_is_the_end_of_the_day():
    midnight = datetime(2027, 3, 5, tzinfo=BERLIN)
    assert (
        parse_time("2027-03-05 00:00", BERLIN) == parse_time("2027-03-04 24:00", BERLIN) == midnight
    )
    for text in ("2027-03-04", "4.3.27", "04.03.2027"):
        assert midnight - parse_time(text, BERLIN) == timedelta(microseconds=1)


def test_the_weekday_tells_polish_from_croatian():
    assert parse_time("środa, 3 listopada 2027, 10:00", UTC).month == 11
    assert parse_time("nedjelja, 3. listopada 2027., 10:00", UTC).month == 10


def test_without_a_zone_the_computers_own_holds():
    local = datetime.fromtimestamp(MOMENT.timestamp())
    assert parse_time(str(local), None) == MOMENT


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("03/04/2027 10:00", "Write 2027-04-03 or 2027-03-04"),
        ("03 04 2027", "Write 2027-04-03 or 2027-03-04"),
        ("11 12 13", "year may come first"),
        ("2027-W09-4", "not understood"),
        ("2027-03-04 5:00 p", "not understood"),
        ("2027-03-04 midnight", "start or the end of the day"),
        ("2027-03-04 17:00-18:00", "no time zone"),
        ("2027-02-30", "no such day"),
        ("2027-02-03 25:00", "no such day or time"),
        ("2027-02-03 10:00 CST", "offset"),
        ("27-02-01 10:00", "year may come first"),
        ("27/02/01 10:00", "year may come first"),
        ("2027-02-03 tonight 10:00", "not understood"),
        ("3 listopada 2027, 10:00", "different languages"),
        ("March 4", "lacks a year"),
        ("0027-03-04", "year 27"),
        ("1" * 500, "too long"),
    ],
)
def test_an_unclear_time_is_refused_with_the_cure(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_time(text, UTC)


@pytest.mark.parametrize(
    "text",
    [
        "student,time\n007,2020-09-23 21:00\nbob,\n",
        "007,2020-09-23 21:00\n",
        "Wer;Wann\n007;23.09.2020 21:00\n",
        "ID,Date,Time\n007,2020-09-23,21:00\n",
        "student,Submission date,Time\n007,2020-09-23,9:00 PM\n",
        "student,date,Uhrzeit\n007,23.09.2020,21:00\n",
        "github_username,submission_timestamp,points\n007,2020-09-23 19:00:00 UTC,0\n",
    ],
)
@pytest.mark.filterwarnings("ignore::mjcourse.errors.UnusedKeysWarning")
def test_a_file_of_times(text):
    ((who, when),) = parse_times(text, "times.csv")
    assert (who, parse_time(when, BERLIN)) == ("007", MOMENT)


def test_a_bad_time_names_its_line():
    with pytest.raises(InputError, match=r"times\.csv:3: .*03/04/2027"):
        parse_times("student,time\nann,2027-03-04\nbob,03/04/2027\n", "times.csv")

"""Word accuracy counts recognition errors, not spelling conventions."""

import pandas as pd
import pytest
from support import emofuse, normalise, table, write_study

from emofuse.text.alignment import align_texts
from emofuse.text.spelling import Spelling


@pytest.mark.parametrize(
    ("text", "normalised"),
    [
        ("Heute ABEND, könnte... Straße!", "heute abend könnte straße"),
        ("Tu\u0308ten", "tüten"),
        ("[noise] it’s <unk> 'fine' %hesitation {breath} 50% [ MUSIC PLAYING ]", "it's fine 50"),
        ("नमस्ते दुनिया। 여기 오신。Привет", "नमस्ते दुनिया 여기 오신 привет"),
        ("well--no\u00adthing", "well nothing"),
        ("I <3 you but hate him >:(", "i you but hate him"),
        (":[ so sad :] if a < b and c > d", "so sad if a b and c d"),
        ("[he said that he would never come back]", "he said that he would never come back"),
        ("the U.S.A. i { cannot / can not } go", "the usa i cannot go"),
        ("我OK了", "我 ok 了"),
    ],
)
def test_normalisation(text, normalised):
    assert normalise(text) == normalise(normalised) == normalised


def errors(said, heard, language=None):
    return [pair for pair in align_texts(said, heard, Spelling(language)) if pair[0] != pair[1]]


@pytest.mark.parametrize(
    ("language", "first", "second"),
    [
        (None, "İstemiyorum. Işığı aç", "istemiyorum ışığı aç"),
        ("tr", "IŞIK İYİ 45", "ışık iyi kırk beş"),
        (None, "أَنا غاضِبٌ جـــدًا", "انا غاضب جدا"),
        ("fa", "مي\u200cروم ۴۵ كتاب", "می روم چهل و پنج کتاب"),
        (None, "שָׁלוֹם", "שלום"),
        (None, "ещё ΟΔΟΣ STRASSE", "еще οδός Straße"),
        ("en", "forty-five times, a hundred and one in nineteen ninety", "45 times 101 in 1990"),
        ("en-US", "$5 50% 21st 3.5 1,000", "five dollars fifty per cent twenty first three point five one thousand"),
        ("en", "10:05 or 7:00, 007", "ten oh five or seven o'clock oh oh seven"),
        ("de", "21 Äpfel, 1 Frau, 3,5", "ein und zwanzig Äpfel eine Frau drei Komma fünf"),
        ("pl", "2 kobiety", "dwie kobiety"),
        (None, "U.S.A. and BBC at 5 p.m. by e-mail", "u s a and b b c at 5 pm by email"),
        ("zh", "我等了45分钟。", "我 等 了 四十五 分钟"),
        (None, "とても怒っています", "とても 怒っ て い ます"),
        (None, "ฉันโกรธมาก", "ฉัน โกรธ มาก"),
    ],
)
def test_two_spellings_of_the_same_speech_have_no_error(language, first, second):
    assert errors(first, second, language) == errors(second, first, language) == []


@pytest.mark.parametrize(
    ("language", "said", "heard", "count"),
    [
        ("en", "45 minutes", "forty six minutes", 1),
        ("en", "fifteen", "50", 1),
        ("tr", "sık", "sik", 1),
        ("de", "schön", "schon", 1),
        (None, "мой", "мои", 1),
        (None, "a part", "apart", 2),
        (None, "我很生气", "我 很 生", 1),
        (None, "i { cannot / can not } { uh / @ } wait", "i can wait", 1),
    ],
)
def test_a_real_error_still_counts(language, said, heard, count):
    assert len(errors(said, heard, language)) == count


def test_a_study_lists_its_commonest_errors_and_says_when_it_cannot_read_numbers(tmp_path):
    rows = pd.DataFrame({"id": range(24), "speaker": [*"abcd"] * 6, "label": ["NEG"] * 12 + ["IDL"] * 12})
    rows.assign(text=["wait 3 hours"] * 12 + ["the color"] * 12).to_csv(tmp_path / "heard.csv")
    manifest = rows.assign(transcript=["Wait three hours!"] * 12 + ["the colour red"] * 12)
    settings = {"recognisers": {"theirs": {"hypotheses": "heard.csv"}}, "simulation": {"when": "never"}}
    for text, accuracy in (({}, 50), ({"language": "en"}, 100 - 100 / 3)):
        study = write_study(tmp_path, manifest, text=text, folds={"count": 2, "inner": 2}, **settings)
        emofuse("run", study, "results/small/tables/recognisers.csv", cwd=tmp_path)
        found = table(tmp_path / "results/small", "recognisers")
        assert found.wa[0] == pytest.approx(accuracy)
        assert ("note" in found and "`text.language` is not set" in found.note[0]) == (not text)
    assert table(tmp_path / "results/small", "common-errors").fillna("").to_numpy().tolist() == [
        ["theirs", "substitution", "red", "color", 12],
        ["theirs", "deletion", "colour", "", 12],
    ]


def test_a_language_may_have_the_three_letter_code_that_mms_takes():
    assert Spelling("deu").normalise("20") == Spelling("de").normalise("20") == "zwanzig"
    assert [Spelling(code).base_language for code in ("yue", "zzz", "cmn-script_simplified")] == ["yue", "zzz", "cmn"]

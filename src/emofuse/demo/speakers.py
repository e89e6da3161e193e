"""Who is in the demo study, and who taught its recogniser. Nobody is in both."""

STUDY_SPEAKERS = [f"s{number:02d}" for number in range(1, 16)]
TEST_SPEAKERS = STUDY_SPEAKERS[-5:]
RECOGNISER_SPEAKERS = [f"r{number:02d}" for number in range(1, 7)]  # few, so that it makes a realistic number of errors

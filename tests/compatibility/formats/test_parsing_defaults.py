"""A model reads a new file by the habits of its training file, unless the new one shows others."""

import json

from command import CommandTest

DAY = 86400
# The target equals the first column, in days or as it is, so a prediction shows how it was read.
DAY_FIRST = "x,z,y\n13/01/1970,20/01/1970,12\n01/02/1970,05/01/1970,31\n20/03/1970,14/02/1970,78\n"
GERMAN = "x;z;y\n1,5;0,5;1,5\n2.000,5;7;2.000,5\n3;2,25;3\n"
ENGLISH = 'x,z,y\n1.5,0.5,1.5\n"2,000.5",7,2000.5\n3,2.25,3\n'


class Habits(CommandTest):
    def train(self, text, *options, pipeline=("LinearRegression",)):
        (self.here / "train.csv").write_text(text)
        (self.here / "spec.json").write_text(json.dumps({"target": "y", "pipeline": pipeline}))
        self.output(self.start("fit", "train.csv", "--spec", "spec.json", "--out", "m", *options))

    def start_on(self, text, *options, command="predict"):
        (self.here / "new.csv").write_text(text)
        return self.start(command, "m", "new.csv", *options)

    def assert_read(self, text, expected, *options):
        lines = self.output(self.start_on(text, *options)).splitlines()[1:]
        self.assertEqual([round(float(line), 3) for line in lines], expected)

    def test_the_order_of_day_and_month_carries_over(self):
        self.train(DAY_FIRST)
        self.assert_read("x,z\n02/03/1970,04/05/1970\n", [60])
        self.train("x,y\n01/02/1970,1\n01/05/1970,4\n", "--month-first")
        self.assert_read("x\n02/03/1970\n", [33])

    def test_an_option_or_a_plain_date_overrules_it(self):
        self.train(DAY_FIRST)
        self.assert_read("x,z\n02/03/1970,04/05/1970\n", [33], "--month-first")
        self.assert_read("x,z\n02/03/1970,01/01/1970\n01/14/1970,01/01/1970\n", [33, 13])
        self.assert_read("x,z\n02/03/1970,01/14/1970\n", [33])

    def test_dates_with_another_mark_are_not_settled_by_it(self):
        self.train(DAY_FIRST.replace("/", "."))
        self.assert_refused(self.start_on("x,z\n02/03/1970,1970-01-01\n"), "--day-first")

    def test_iso_dates_teach_no_order(self):
        self.train("x,y\n1970-01-02,1\n1970-01-15,14\n")
        self.assert_refused(self.start_on("x\n02/03/1970\n"), "--day-first")

    def test_a_spreadsheets_day_numbers_are_dates_where_dates_are_known(self):
        self.train("x,y\n1970-01-02,1\n1970-01-15,14\n")
        self.assert_read("x\n45352.5\n25570\n", [1709251200 / DAY + 0.5, 1])
        self.assert_refused(self.start_on("x\n19783\n"), "is not a date")

    def test_the_decimal_mark_carries_over(self):
        self.train(GERMAN)
        self.assert_read("x;z\n1,234;1\n", [1.234])
        self.assert_read("x;z\n1.234;1\n", [1234])
        self.train(ENGLISH)
        self.assert_read('x,z\n"1,234",1\n', [1234])

    def test_so_does_that_of_a_single_column(self):
        self.train('x,y\n"1,000,000",1000000\n5,5\n')
        self.assert_read('x\n"1,234"\n', [1234])

    def test_other_numbers_or_another_delimiter_overrule_it(self):
        self.train(GERMAN)
        self.assert_read("x;z\n1.234;0.5\n", [1.234])
        self.assert_read("x;z\n1,234;$0.50\n", [1234])
        self.assert_read("x,z\n1.234,1\n", [1.234])
        self.train(ENGLISH)
        self.assert_read("x;z\n1,234;0,5\n", [1.234])
        self.assert_refused(self.start_on("x;z\n1,234;1\n"), "--decimal")

    def test_the_target_is_read_by_it_too(self):
        self.train(GERMAN)
        flags = ("--json", "--scoring", "neg_mean_absolute_error")
        scores = self.output(self.start_on("x;z;y\n1000;1;1.250\n", *flags, command="score"))
        self.assertAlmostEqual(json.loads(scores)["neg_mean_absolute_error"], -250, places=3)

    def test_marks_for_missing_stay_missing(self):
        pipeline = ("SimpleImputer", "LinearRegression")
        self.train("x,y\n1,1\n3,3\n-200,2\n", "--missing", "-200", pipeline=pipeline)
        self.assert_read("x\n-200.0\n5\nlost\n", [2, 5, 2], "--missing", "lost")

    def test_a_category_is_found_however_it_is_typed(self):
        pipeline = ("OneHotEncoder", "LinearRegression")
        self.train("x,y\nNew York,1\nOslo,5\n", pipeline=pipeline)
        self.assert_read("x\nOSLO\nNew  York.\n\uff2fslo\nRome\n", [5, 1, 5, 3])

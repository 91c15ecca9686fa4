"""The files of format1/ open in this release, and a damaged or newer one is a clear error."""

import json
import shutil
import struct
from pathlib import Path

from command import CommandTest, timeless, warning_codes

STORED = Path(__file__).parent / "format1"


def cells(lines):
    return [cell for line in lines for cell in line.split(",")]


class StoredModels(CommandTest):
    def test_each_predicts_what_it_did_when_it_was_made(self):
        expected = json.loads((STORED / "predictions.json").read_text())
        self.assertEqual(set(expected), {path.stem for path in STORED.glob("models/*.fw")})
        for name, outputs in expected.items():
            for option, lines in outputs.items():
                with self.subTest(name, option=option):
                    model = STORED / "models" / f"{name}.fw"
                    process = self.start("predict", model, STORED / "rows.csv", *option.split())
                    printed = self.output(process).splitlines()[: len(lines)]
                    for now, then in zip(cells(printed), cells(lines), strict=True):
                        if now != then:  # another CPU level may round otherwise
                            self.assertAlmostEqual(float(now), float(then), delta=1e-5)

    def test_one_still_knows_how_its_training_file_was_written(self):
        def predict(text):
            (self.here / "new.csv").write_text(text)
            return self.output(self.start("predict", STORED / "models/habits.fw", "new.csv"))

        self.assertEqual(
            predict("a;colour;day\n1.234;red;01/02/2024\n-200;red;01/02/2024\n"),
            predict("a,colour,day\n1234,red,2024-02-01\n,red,2024-02-01\n"),
        )

    def test_damage_and_a_newer_format_each_have_their_own_error(self):
        whole = (STORED / "models/Ridge.fw").read_bytes()
        for content, reason in (
            (b"", "not a Foldwise model"),
            (whole[:-1], "damaged or cut short"),
            (whole[:99] + b"\xff" + whole[100:], "damaged or cut short"),
            (whole[:8] + struct.pack("<I", 2) + whole[12:], "format 2.*upgrade Foldwise"),
        ):
            (self.here / "model.fw").write_bytes(content)
            self.assert_refused(self.start("show", "model.fw"), reason)


class StoredJournal(CommandTest):
    data = STORED / "rows.csv"

    def setUp(self):
        super().setUp()
        self.folder.mkdir()
        self.journal = Path(shutil.copy(STORED / "journal.sqlite", self.folder))
        stored = json.loads((STORED / "journal.json").read_text())
        self.spec, self.scores = stored["spec"], stored["scores"]

    def resume(self):
        result = self.search(self.spec, "--out", "run")
        self.assertEqual([trial["test_scores"] for trial in result["trials"]], self.scores)
        return result

    def refuses(self, reason):
        before = self.files()
        self.assert_refused(self.start_search(self.spec, "--out", "run"), reason)
        self.assertEqual(self.files(), before)
        self.search(self.spec, "--out", "run", "--overwrite")

    def test_it_answers_every_fit(self):
        self.resume()
        self.assertEqual(self.recorded_fits(), 12)

    def test_it_does_so_for_another_build_with_a_warning(self):
        self.sql("UPDATE units SET build = 'baseline, linear 0.0.1'")
        self.assertIn("resumed_other_build", warning_codes(self.resume()))
        self.assertEqual(self.recorded_fits(), 12)

    def test_a_damaged_entry_is_computed_again_once(self):
        self.sql("UPDATE units SET result = zeroblob(length(result)) WHERE id = 1")
        self.sql("UPDATE units SET unit = x'00' || unit, setting = NULL WHERE id = 2")
        first = self.resume()
        rows = self.sql("SELECT count(*) FROM units")
        self.assertEqual(timeless(self.resume()), timeless(first))
        self.assertEqual(self.sql("SELECT count(*) FROM units"), rows)

    def test_a_newer_format_is_refused(self):
        self.sql("PRAGMA user_version = 2")
        self.refuses("format 2.*upgrade Foldwise")

    def test_another_programs_database_is_refused(self):
        self.sql("PRAGMA application_id = 0")
        self.refuses("not a Foldwise journal")

    def test_a_file_cut_short_is_refused(self):
        self.journal.write_bytes(self.journal.read_bytes()[:20_000])
        self.refuses("is damaged.*--overwrite")

    def test_other_bytes_are_refused(self):
        self.journal.write_text("a shopping list " * 100)
        self.refuses("is damaged.*--overwrite")

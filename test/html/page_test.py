"""Reads and operates, in $BROWSER, the pages that page.cpp leaves in the working directory."""

import json
import os
import unittest
from pathlib import Path

from selenium.webdriver.common.keys import Keys

from browser import Browser

STAGE = "Solve </script><!--<b>x"


def setUpModule():
    global page
    page = Browser(os.environ["BROWSER"])
    unittest.addModuleCleanup(page.driver.quit)


def seconds(text):
    number, unit = text.lstrip("~+").split()[:2]
    return float(number) * {"s": 1, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9}[unit]


def rows():
    return {row["name"]: row for row in page.table()}


def width(frame):
    return page.find(".frame", frame).rect["width"]


def search(text):
    page.press("/", text)


def selection():
    """What the graph, the table and the foot show as selected."""
    return ([text.split()[0] for text in page.in_sight(".frame.selected")],
            page.in_sight(".row[aria-selected=true] .name"), page.details()["name"])


def view():
    return (page.texts("[role=tab][aria-selected=true]"), page.texts(".frame"),
            page.script("return search.value"), page.texts("[aria-sort]"), page.details())


class PageTest(unittest.TestCase):
    def tearDown(self):
        self.assertEqual(page.errors(), "")

    def test_figures_are_those_of_the_json_report(self):
        page.open("a.html")
        # Whether a program that mostly sleeps has a Source tab depends on its samples.
        self.assertEqual([tab for tab in page.texts("[role=tab]") if tab != "Source"],
                         ["Call paths", "Functions", "Callers and callees", "Stages"])
        report = {one["name"]: one for one in json.loads(Path("a.json").read_text())["functions"]}
        names = ("main", "assemble", "solve", "smooth")
        for name in names:
            self.assertAlmostEqual(width(name) / width("All"),
                                   report[name]["total"] / report["main"]["total"], delta=0.006)
        page.click("[role=tab]", "Functions")
        page.click(".head button", "Source")
        shown = rows()
        page.focus(".table")
        page.press(Keys.END)
        shown.update(rows())
        for name in names:
            self.assertAlmostEqual(seconds(shown[name]["Total"]) / report[name]["total"], 1,
                                   delta=0.006)
            self.assertEqual(shown[name]["Source"], f"page.cpp:{report[name]['line']}")
        self.assertEqual(shown["assemble"]["Calls"], "3")
        self.assertEqual(shown["operator<"]["Calls"], "1,000,000")
        self.assertRegex(shown["operator<"]["Total"], "^~")
        self.assertNotIn("~", shown["assemble"]["Total"])

    def test_users_text_stays_text_and_nothing_is_fetched(self):
        page.open("a.html")
        self.assertEqual(page.texts("h1"),
                         ["./app 1 </script><!--<script><img src=x onerror=alert(1)>"])
        page.click("[role=tab]", "Stages")
        page.click("button", "Collapse all")
        self.assertEqual(rows()[STAGE]["Calls"], "1")
        page.click(".name", STAGE)
        page.press(Keys.RIGHT)
        self.assertIn("smooth", rows())
        self.assertEqual(page.script("return document.querySelectorAll('img, b').length"), 0)
        self.assertEqual(page.script("return performance.getEntriesByType('resource')"), [])
        self.assertIn("Mike Bostock", page.script("return licences.textContent"))

    def test_source_shows_the_hot_line_as_text(self):
        page.open("deep.html")
        page.click("[role=tab]", "Functions")
        page.click(".name", "power")
        page.click("[role=tab]", "Source")
        self.assertRegex(page.texts(".loop td:last-child")[0], "^Loop, not vectorised")
        self.assertIn("    x = x * 0.5 + 1; // </script><b>", page.in_sight(".line td:last-child"))
        self.assertEqual(page.script("return document.querySelectorAll('b').length"), 0)
        lines = sum(map(seconds, page.texts(":is(.line, .rest) td:first-child:not(:empty)")))
        self.assertAlmostEqual(lines / seconds(page.details()["Self"]), 1, delta=0.02)

    def test_zoom_by_mouse_and_keyboard(self):
        page.open("a.html")
        whole, part = width("All"), width("assemble")
        page.click(".frame", "assemble")
        self.assertEqual(width("assemble"), whole)
        self.assertEqual([text.split()[0] for text in page.texts(".frame")[:3]],
                         ["All", "main", "assemble"])
        self.assertEqual(page.texts(".row[aria-selected=true] .name"), ["assemble"])
        page.press(Keys.ESCAPE)
        self.assertEqual(width("assemble"), part)
        page.click(".frame", "smooth")
        page.press(Keys.UP, Keys.ENTER)
        self.assertEqual(page.details()["name"], "solve(int)")
        self.assertEqual(width("solve"), whole)
        page.press(Keys.UP, Keys.UP, Keys.DOWN)
        self.assertEqual(page.details()["name"], "main")

    def test_search_marks_frames_and_filters_tables(self):
        page.open("a.html")
        search("SMOO")
        self.assertEqual(list(rows()), ["main", "solve", "smooth"])
        self.assertEqual([text.split()[0] for text in page.texts(".frame.match")], ["smooth"])
        share = rows()["smooth"]["Share"]
        self.assertEqual(page.texts("#matches"),
                         [f"1 function: {share} of the time without callees, {share} with them"])
        page.click("[role=tab]", "Functions")
        self.assertEqual(list(rows()), ["smooth"])

    def test_sorting_and_keys(self):
        page.open("a.html")
        page.focus("[role=tab]")
        page.press(Keys.RIGHT)
        page.click(".head button", "Calls")
        self.assertEqual(list(rows())[:3], ["operator<", "pause", "assemble"])
        page.click(".head button", "Function")
        self.assertEqual(list(rows())[:3], ["assemble", "descend<1>", "descend<2>"])
        page.click(".head button", "Function")
        page.focus(".table")
        page.press(Keys.HOME, Keys.DOWN)
        self.assertEqual(page.details()["name"], "smooth(int)")

    def test_address_holds_the_view(self):
        page.open("a.html")
        first = view()
        page.click(".frame", "solve")
        zoomed = view()
        search("smooth")
        page.click(".head button", "Calls")
        last, link = view(), page.address()
        page.reload()
        self.assertEqual(view(), last)
        page.click("[role=tab]", "Functions")
        page.back()
        self.assertEqual(view(), last)
        page.back()
        page.back()
        self.assertEqual(view(), zoomed)
        page.back()
        self.assertEqual(view(), first)
        page.open("a.html", link)
        self.assertEqual(view(), last)
        page.open("a.html", "#tab=none&path=99999&zoom=-1&sort-call=%")
        self.assertEqual(view(), first)

    def test_function_leads_to_its_callers_and_callees(self):
        page.open("a.html", "#tab=functions")
        search("pause")
        page.focus(".table")
        page.press(Keys.ENTER)
        self.assertEqual(page.texts("h2"), ["pause"])
        self.assertEqual([rows()[caller]["Calls"] for caller in ("assemble", "solve")], ["3", "1"])
        page.double_click(".name", "solve")
        self.assertEqual({row["name"]: row["Calls"] for row in page.table("[aria-label=Callee]")},
                         {"smooth": "1", "operator<": "1,000,000", "pause": "1"})
        page.back()
        self.assertEqual(page.texts("h2"), ["pause"])

    def test_search_steps_from_the_heaviest_match(self):
        page.open("deep.html")
        search("descend<19")
        self.assertEqual(page.texts("#place"), ["1 of 11 paths"])
        self.assertEqual(selection()[1], ["descend<19>"])
        self.assertRegex(page.texts("#matches")[0], r"^11 functions: \d\.\d% .*, \d\d\.\d% with")
        page.press(Keys.ENTER)
        self.assertEqual(selection()[:2], (["descend<190>"], ["descend<190>"]))
        page.press(Keys.ENTER, Keys.ENTER, holding=Keys.SHIFT)
        self.assertEqual(page.texts("#place"), ["11 of 11 paths"])
        page.open("a.html")
        page.click(".frame", "smooth")
        search("assemble")
        self.assertEqual(page.texts("#place"), ["1 path, 1 outside the zoom"])
        page.press(Keys.ENTER)
        self.assertEqual(selection(), (["assemble"], ["assemble"], "assemble()"))

    def test_deep_hot_spot_stays_selected_in_a_narrow_window(self):
        page.open("deep.html", width=900)
        hot = (["descend<200>"], ["descend<200>"], "void descend<200>()")
        self.assertEqual(selection(), hot)
        self.assertEqual(page.texts("#hottest button")[0], "descend<200>")
        self.assertEqual(page.cut_off(".name span, .body .row > div, html"), [])
        page.point(".frame", "descend<199>")
        self.assertEqual(page.texts("#tip strong"), ["void descend<199>()"])
        self.assertEqual(selection(), hot)
        page.focus(".table")
        wide = width("descend<200>")
        page.press(Keys.ENTER)
        self.assertGreater(width("descend<200>"), wide)
        page.press(Keys.ESCAPE)
        self.assertEqual((selection(), width("descend<200>")), (hot, wide))
        page.click("[role=tab]", "Functions")
        self.assertEqual(selection()[1:], hot[1:])
        page.click(".name", "power")
        self.assertEqual(rows()["power"]["Flops"], "153,267,840")
        self.assertEqual(page.cut_off(".name span, .body .row > div"), [])
        page.click("[role=tab]", "Call paths")
        self.assertEqual(page.in_sight(".row[aria-selected=true] .name"), ["power"])
        self.assertEqual(len(page.in_sight(".frame.selected")), 1)

    def test_names_and_ranks_stay_in_sight(self):
        page.open("diff.html", width=600)
        page.script("document.querySelector('.table').scrollLeft = 1000")
        self.assertIn("smooth", page.in_sight(".name"))
        page.open("ring12.html", "#tab=messages", width=900)
        self.assertEqual(len(page.in_sight(".value")), 12)
        page.script("document.querySelector('.grid').style.maxHeight = '120px';"
                    "document.querySelector('.grid').scrollTop = 1000")
        page.settle()
        self.assertIn("11", page.in_sight(".top .tick text"))

    def test_deep_tree_draws_only_what_is_in_sight(self):
        page.open("a.html")
        search("descend<200")
        page.focus(".table")
        page.press(Keys.END, Keys.ENTER)
        self.assertIn("descend<200>", rows())
        self.assertLess(len(rows()), 40)
        self.assertEqual(width("descend<200>"), width("descend<199>"))
        self.assertLess(len(page.texts(".frame")), 40)

    def test_themes(self):
        page.open("a.html")
        background = "return getComputedStyle(document.body).backgroundColor"
        self.assertEqual(page.script(background), "rgb(255, 255, 255)")
        page.click("#theme")
        self.assertEqual(page.script(background), "rgb(20, 23, 28)")
        page.reload()
        self.assertEqual(page.script(background), "rgb(20, 23, 28)")
        page.click("#theme")

    def test_without_timing_calls_stand_in(self):
        page.open("off.html")
        self.assertEqual(page.texts(".head button"), ["Call path", "Calls", "Source"])
        self.assertGreater(width("operator<"), 0.99 * width("All"))
        page.open("diff-off.html")
        search("solve")
        self.assertEqual(rows()["solve"]["Calls change"], "0")

    def test_findings_need_every_path(self):
        page.open("ring.html")
        self.assertIn("Parallel efficiency", page.texts("#findings")[0])
        page.open("cut.html")
        self.assertRegex(page.texts("#findings")[0], "^Self times include .* no findings.$")

    def test_message_matrix(self):
        page.open("ring.html")
        page.click("[role=tab]", "Messages")
        self.assertEqual(page.texts(".value"), ["100 B", "200 B", "300 B"])
        page.focus(".grid")
        page.press(Keys.DOWN, Keys.RIGHT, Keys.RIGHT)
        self.assertEqual(page.details(), {"name": "From rank 1 to rank 2", "Messages": "2",
                                          "Bytes": "200 B", "Mean size": "100 B"})

    def test_heat_map_keeps_a_slow_rank_in_its_bin(self):
        page.open("many.html")
        page.click("[role=tab]", "Ranks")
        search("late")
        self.assertEqual(len(page.texts(".cell")), 150)
        self.assertEqual(len(page.texts(".cell.high")), 1)
        page.click(".cell.high")
        self.assertEqual(page.details()["Rank"], "201")
        self.assertGreaterEqual(seconds(page.details()["Self"]), 0.49)

    def test_comparison(self):
        page.open("diff.html")
        page.find(".frame.worse", "smooth")
        wide = width("smooth")
        page.click("button", "Widths of A")
        self.assertLess(width("smooth"), wide)
        page.click("[role=tab]", "Functions")
        top = page.table()[0]
        self.assertEqual(top["name"], "smooth")
        self.assertAlmostEqual(seconds(top["Self change"]),
                               seconds(top["Self B"]) - seconds(top["Self A"]), delta=0.006)
        self.assertRegex(page.details()["Self"], "more than noise of .*s, ")
        page.click(".head button", "Self change")
        changes = [seconds(row["Self change"].replace("−", "-")) for row in page.table()
                   if row["Self change"] != "0"]
        self.assertEqual(changes, sorted(changes))
        self.assertRegex(page.script("return document.querySelector('.row .noise[title]').title"),
                         "^within noise of ")
        search("solve")
        self.assertIn("of the time of run A", page.texts("#matches")[0])

    def test_red_cell_gives_its_reason(self):
        page.open("many.html", "#tab=functions")
        search("late")
        self.assertEqual(page.texts(".row .worse"), ["300.00"])
        self.assertRegex(page.details()["Uneven"], "^rank 201 takes 300.00 times the mean")

    def test_scaling(self):
        page.open("scale.html", width=900)
        self.assertEqual(page.texts("figcaption")[:3], ["Speed-up", "Efficiency", "Wall time"])
        self.assertEqual(page.texts("td")[0:10:5], ["3", "12"])
        self.assertEqual(page.script("return document.querySelector('circle').textContent"),
                         "3 ranks: 1")
        self.assertEqual(page.cut_off("html, main"), [])


if __name__ == "__main__":
    unittest.main()

import pytest
from playwright.sync_api import expect

from tests.browser.driver import PHONE


class Student:
    def __init__(self, tab, path="/exercises"):
        self.tab, self.page = tab, tab.page
        self.form = self.page.locator(".cmeans-answers[data-serial]:not([inert])")
        self.feedback = self.form.locator(".cm-feedback")
        tab.open(path, player=False)
        expect(self.form).to_be_visible()

    def option(self, place, value):
        return self.form.locator(f'[data-place="{place}"] input[value="{value}"]')

    def field(self, index):
        return self.form.locator(f'[data-place="value-{index}"]')

    def action(self, name):
        return self.form.locator(f'[data-action="{name}"]')

    def enter(self, clusters="", values=""):
        for sample, cluster in enumerate(clusters):
            self.option(f"sample-{sample}", int(cluster) - 1).click()
        for index, text in enumerate(values.split()):
            self.field(index).fill(text)

    def check(self, status):
        serial = int(self.form.get_attribute("data-serial"))
        self.action("check").click()
        expect(self.form).to_have_attribute("data-serial", str(serial + 1))
        expect(self.feedback).to_have_attribute("data-status", status)
        expect(self.feedback).to_be_in_viewport(ratio=0.9)

    def paper(self):
        """The text of the page to hand in."""
        with self.page.expect_download() as download:
            self.action("download").click()
        paper = self.tab.context.new_page()
        paper.set_content(download.value.path().read_text("utf-8"))
        return paper.locator("body").inner_text()


def test_an_exercise_solved_rightly_on_a_phone_plays_and_is_handed_in(visitor):
    student = Student(visitor(**PHONE))
    student.enter("21112", "２ 1 5 2.0")
    student.check("wrong")
    expect(student.feedback).to_contain_text("center 1 is not: its x is not 5")
    expect(student.option("sample-0", 0)).to_be_checked()  # the problem's numbering
    student.check("wrong")  # the same try
    student.field(3).fill("0")
    student.field(0).tap()
    student.page.keyboard.press("End")
    student.action("slash").tap()
    student.page.keyboard.type("2")
    student.check("right")
    expect(student.tab.player).to_have_count(0)
    student.check("right")
    expect(student.feedback).to_contain_text("Solved")
    expect(student.tab.player).to_have_attribute("data-jc", "26.5")

    student.form.get_by_label("Your name").fill("<b>学生 7")
    paper = student.paper()
    for text in ("<b>学生 7", "Solved", "Wrong tries: 1", "Cluster 1: x1, x5; center (5/2, 2.0)"):
        assert text in paper


def test_an_exercise_answered_wrongly_is_explained_and_its_solution_plays(tab):
    student = Student(tab, "/exercises?exercise=five-points&ex_method=transfer")
    student.option("sample", 0).click()
    student.enter(values="12.5 8")
    student.check("wrong")
    expect(student.feedback).to_contain_text("3/4 × [(0 − 2)² + (2 − 0)²] = 6")
    expect(student.field(1)).to_have_attribute("aria-invalid", "true")
    student.action("reveal").click()
    expect(tab.player).to_be_in_viewport(ratio=0.9)
    expect(tab.player).to_have_attribute("data-step", "4")
    tab.to_end()
    assert tab.jc == pytest.approx(16 / 3)
    tab.unfold("Worksheet")
    expect(tab.page.locator(".st-key-cm-sheet")).to_contain_text("why each one stays")

    tab.page.once("dialog", lambda dialog: dialog.accept())
    student.action("restart").click()
    expect(tab.player).to_have_count(0)
    expect(student.field(1)).to_have_value("")
    tab.page.reload()
    student.option("sample", 0).click()
    student.enter(values="12.5 6")
    student.option("target", 1).click()
    student.check("right")
    paper = student.paper()
    for text in ("Wrong tries: 1", "The solution was opened in attempt 1", "ρ = 12.5, 8"):
        assert text in paper


def test_where_no_sample_moves_the_reasons_are_asked_for(tab):
    student = Student(tab, "/exercises?exercise=one-dimension&ex_method=transfer")
    student.option("sample", -1).click()
    student.check("right")
    for values in ("30 126.75", "144.86 37.5"):
        expect(student.feedback).not_to_contain_text("Solved")
        student.enter(values=values)
        student.check("right")
    expect(student.feedback).to_contain_text("Solved")


def test_answers_outlast_language_page_exercise_and_reload_and_stay_private(tab, visitor):
    student, page = Student(tab, "/exercises?exercise=eight-points"), tab.page
    student.option("sample-0", 0).focus()
    page.keyboard.type("13222232")
    for text in ("2", "10", "6", "6", "3/2", "3.5"):
        page.keyboard.type(text)
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(student.form).to_contain_text("Round 2")
    student.enter(values="3 19/")
    student.option("sample-7", 0).click()

    def still_there(heading):
        expect(student.form.locator("h4")).to_have_text(heading)
        expect(student.field(1)).to_have_value("19/")
        expect(student.option("sample-7", 0)).to_be_checked()
        tab.settle()

    page.get_by_role("button", name="A fresh exercise").click()
    expect(student.form.locator("h4")).to_have_text("Round 1")
    tab.choose("Exercise", "Eight points (Han and Kamber)")
    still_there("Round 2")
    page.get_by_text("中文").click()
    still_there("第 2 轮")
    page.get_by_role("link", name="演示").click()
    expect(tab.player).to_be_visible()
    page.go_back()
    still_there("第 2 轮")
    page.go_forward()
    expect(tab.player).to_be_visible()
    page.get_by_role("link", name="练习").click()
    still_there("第 2 轮")
    page.reload()
    still_there("第 2 轮")
    other = Student(visitor(), "/exercises?exercise=eight-points")
    expect(other.form.locator("h4")).to_have_text("Round 1")


def test_a_lecturer_turns_a_table_into_a_link(tab, visitor):
    lecturer, page = Student(tab), tab.page
    tab.unfold("For lecturers")
    page.get_by_role("button", name="Use Watch’s data and start").click()
    expect(page.get_by_text("150 samples are too many")).to_be_visible()
    page.get_by_label("Paste a small table").fill("name,Height\n<i>甲_1,0\nB,1\nC,2\nD,9")
    page.get_by_label("The start, one for each").fill("1, C")
    page.get_by_role("button", name="Make the exercise").click()
    expect(lecturer.form).to_contain_text("<i>甲_1")
    expect(page.get_by_text("The exercise is ready above")).to_be_visible()
    tab.settle()
    link = page.locator(".cmeans-share input").input_value()

    student = Student(visitor(), link.removeprefix(tab.url))
    expect(student.page.locator(".cm-statement")).to_contain_text("There are ties, at B")
    expect(student.form).to_contain_text("<i>甲_1")
    expect(student.field(0)).to_have_attribute("placeholder", "Height")
    student.enter("1122", "0.5 5.5")
    student.check("right")


def test_a_broken_link_gets_a_reason(tab):
    tab.open("/exercises?exercise=own&ex_points=1~2~3&ex_rows=1", player=False)
    expect(tab.page.get_by_text("needs 2 to 5 starting centers")).to_be_visible()

"""A mouse or a finger that holds a center."""


class Hand:
    """A finger if the tab has a touch screen, and otherwise the mouse."""

    def __init__(self, tab):
        self.tab, self.mouse = tab, tab.page.mouse
        is_touch = tab.page.evaluate("navigator.maxTouchPoints > 0")
        self.screen = tab.context.new_cdp_session(tab.page) if is_touch else None

    def touch(self, kind, *pixels):
        points = [{"x": x, "y": y} for x, y in pixels]
        self.screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def grab(self, center):
        grip = self.tab.player.locator(f'[data-center="{center}"] .cm-grip').last
        grip.evaluate("node => node.scrollIntoView({block: 'nearest'})")
        box = grip.bounding_box()
        pixel = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        if self.screen:
            self.touch("touchStart", pixel)
        else:
            self.mouse.move(*pixel)
            self.mouse.down()

    def pixel(self, across, down):
        """A place in the plot, by shares of its width and its height."""
        box = self.tab.player.locator(".cm-scene").last.bounding_box()
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def move(self, pixel):
        if self.screen:
            self.touch("touchMove", pixel)
        else:
            self.mouse.move(*pixel)

    def drop(self):
        if self.screen:
            self.touch("touchEnd")
        else:
            self.mouse.up()

"""Made-up drawings on transparency: figures in several stances and styles, and things that are no figure."""

import numpy as np
from PIL import Image, ImageDraw

INK, SKIN, SHIRT = "#26222e", "#f2c29b", "#3f8fd8"
# The elbow and the hand of the arm on the viewer's right, from the middle of the sheet.
ARMS = {
    "out": ((150, 270), (235, 265)),
    "down": ((105, 335), (120, 425)),
    "up": ((135, 185), (160, 85)),
    "bent": ((150, 290), (190, 205)),
}
STYLES = ("plain", "skirt", "stick", "bunny", "blob")


def figure(style, arms):
    """The image, and where its left wrist and ankle roughly are. Its right ones mirror them about x = 300."""
    pen = ImageDraw.Draw(image := Image.new("RGBA", (600, 720)))
    elbow, hand = ARMS[arms]
    wide = 45 * (style == "blob")

    def limb(points, color, width):
        for side in (-1, 1):
            line = [(300 + side * x, y) for x, y in points]
            for ink, half in ((INK, 4),) if style == "stick" else ((INK, width / 2 + 3), (color, width / 2)):
                pen.line(line, ink, round(2 * half), "curve")
                for x, y in line:
                    pen.ellipse((x - half, y - half, x + half, y + half), ink)

    if style == "stick":
        limb([(0, 430), (50, 550), (70, 660), (110, 665)], INK, 0)
        limb([(0, 250), elbow, hand], INK, 0)
        pen.line([(300, 200), (300, 430)], INK, 8)
    else:
        limb([(35, 430), (50, 550), (70, 660), (110, 665)], "#7a5230", 30)
        limb([(45 + wide, 250), (elbow[0] + wide, elbow[1]), (hand[0] + wide, hand[1])], SKIN, 26)
    if style == "skirt":
        pen.polygon(
            [(255, 215), (345, 215), (345, 340), (392, 530), (208, 530), (255, 340)], "#e0507a", INK, 4
        )
    elif style == "blob":
        pen.ellipse((180, 90, 420, 480), "#79c257", INK, 4)
    elif style != "stick":
        pen.rounded_rectangle((242, 215, 358, 450), 30, SHIRT, INK, 4)
    for x in (270, 330) if style == "bunny" else ():
        pen.ellipse((x - 15, 0, x + 15, 120), SKIN, INK, 4)
    if style != "blob":
        pen.ellipse((238, 90, 362, 222), SKIN, INK, 4)
    for x in (278, 322):
        pen.ellipse((x - 7, 138, x + 7, 156), INK)
    pen.arc((270, 145, 330, 195), 20, 160, INK, 4)
    wrist = np.array(hand) * 0.62 + np.array(elbow) * 0.38
    return image, complex(300 + wide + wrist[0], wrist[1]), 368 + 640j


def thing(name):
    pen = ImageDraw.Draw(image := Image.new("RGBA", (600, 600)))
    if name == "house":
        pen.polygon([(300, 40), (570, 260), (500, 260), (500, 560), (100, 560), (100, 260), (30, 260)], INK)
    elif name == "tree":
        pen.ellipse((100, 30, 500, 380), INK)
        pen.rectangle((270, 300, 330, 580), INK)
    elif name == "table":
        for box in ((40, 200, 560, 250), (70, 200, 110, 560), (490, 200, 530, 560)):
            pen.rectangle(box, INK)
    elif name == "sun":
        pen.ellipse((200, 200, 400, 400), INK)
        for ray in 280 * np.exp(2j * np.pi * np.arange(12) / 12):
            pen.line([(300, 300), (300 + ray.real, 300 + ray.imag)], INK, 10)
    elif name == "car":
        for box in ((30, 300, 570, 430), (160, 190, 420, 320), (90, 380, 200, 490), (400, 380, 510, 490)):
            pen.rounded_rectangle(box, 50, INK)
    elif name == "dog":
        pen.ellipse((120, 230, 460, 380), INK)
        pen.ellipse((410, 130, 570, 270), INK)
        for line in (*(((x, 320), (x, 530)) for x in (160, 225, 355, 420)), ((140, 290), (40, 170))):
            pen.line(line, INK, 26)
    elif name == "flower":
        pen.ellipse((210, 30, 390, 210), INK)
        for line in (((300, 200), (300, 590)), ((300, 450), (170, 340)), ((300, 450), (430, 340))):
            pen.line(line, INK, 20)
    return image


THINGS = ("house", "tree", "table", "sun", "car", "dog", "flower")

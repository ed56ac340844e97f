"""What AppKit has to be told about Pointsay's own windows and processes."""

_IN_EVERY_SPACE, _BESIDE_FULL_SCREEN = 1 << 0, 1 << 8


def join_every_space(view: int) -> None:
    """Or showing the window of this NSView would leave a full-screen app for the desktop."""
    import objc

    window = objc.objc_object(c_void_p=view).window()
    window.setCollectionBehavior_(_IN_EVERY_SPACE | _BESIDE_FULL_SCREEN)


def stay_out_of_the_dock() -> None:
    """A helper runs from the app's bundle, and gets the app's icon once it talks to the window server."""
    import Foundation

    Foundation.NSBundle.mainBundle().infoDictionary()["LSUIElement"] = "1"

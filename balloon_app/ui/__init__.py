"""The on-screen controls. imgui supplies text, hit testing and scrolling; the looks are drawn here."""

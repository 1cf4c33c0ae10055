package dev.loadproof.model.outcome;

/** What can have happened to a column. Where two fit, the earlier says more and is named. */
public enum Cause {
    NULL_VS_EMPTY("NULL and empty text exchanged"),
    BECAME_NULL("Values became NULL"),
    WHITESPACE("Whitespace differs"),
    LETTER_CASE("Letter case differs"),
    LEADING_ZEROS("Leading zeros differ"),
    ENCODING("Wrong character encoding"),
    DAY_MONTH_SWAPPED("Day and month swapped"),
    TIME_PRECISION("Times lost precision"),
    TIME_SHIFT("Times shifted"),
    TRUNCATED("Text cut short"),
    ROUNDED("Numbers rounded"),
    SCALED("Numbers scaled");

    public final String title;

    Cause(String title) {
        this.title = title;
    }
}

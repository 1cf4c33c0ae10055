package dev.loadproof.comparison.cause;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.model.outcome.Cause;
import dev.loadproof.warehouse.types.Column;
import java.util.List;

/** The damages that have no measure. Within a cause, the more telling come first. */
enum TextChange implements ChangePattern {
    NULL_BECAME_EMPTY(Cause.NULL_VS_EMPTY, "NULL became ''"),
    EMPTY_BECAME_NULL(Cause.NULL_VS_EMPTY, "'' became NULL"),
    NULL_AND_EMPTY_EXCHANGED(Cause.NULL_VS_EMPTY, "NULL and '' exchanged"),
    LOST(Cause.BECAME_NULL, "became NULL"),
    TRAILING_WHITESPACE_ADDED(Cause.WHITESPACE, "trailing whitespace added"),
    TRAILING_WHITESPACE_REMOVED(Cause.WHITESPACE, "trailing whitespace removed"),
    OUTER_WHITESPACE(Cause.WHITESPACE, "whitespace differs at the ends"),
    ANY_WHITESPACE(Cause.WHITESPACE, "only whitespace differs"),
    UPPER_CASED(Cause.LETTER_CASE, "turned to upper case"),
    LOWER_CASED(Cause.LETTER_CASE, "turned to lower case"),
    ANY_CASE(Cause.LETTER_CASE, "only letter case differs"),
    ZEROS_DROPPED(Cause.LEADING_ZEROS, "leading zeros dropped"),
    ZEROS_ADDED(Cause.LEADING_ZEROS, "leading zeros added"),
    ANY_ZEROS(Cause.LEADING_ZEROS, "only leading zeros differ"),
    MISREAD(Cause.ENCODING, "UTF-8 read as Latin-1"),
    SOURCE_MISREAD(Cause.ENCODING, "the source has UTF-8 read as Latin-1"),
    RECOMPOSED(Cause.ENCODING, "in another Unicode normal form"),
    ACCENTS_DROPPED(Cause.ENCODING, "accents dropped"),
    NON_ASCII_LOST(Cause.ENCODING, "characters outside ASCII replaced or dropped"),
    ANY_ENCODING(Cause.ENCODING, "characters outside ASCII garbled"),
    DAY_AND_MONTH(Cause.DAY_MONTH_SWAPPED, "day and month swapped");

    private static final String BLANKS_IN_SQL = "' ' || chr(9) || chr(10) || chr(13) || chr(160)";

    private final Cause cause;
    private final String detail;

    TextChange(Cause cause, String detail) {
        this.cause = cause;
        this.detail = detail;
    }

    @Override
    public Cause cause() {
        return cause;
    }

    @Override
    public String detail() {
        return detail;
    }

    @Override
    @SuppressWarnings("EnumOrdinal") // The order of declaration is the order of preference.
    public int rank() {
        return ordinal();
    }

    @Override
    public List<SuggestedRule> rules(ColumnPair column) {
        return switch (this) {
            case NULL_BECAME_EMPTY -> List.of(SuggestedRule.accept(null, ""));
            case EMPTY_BECAME_NULL -> List.of(SuggestedRule.accept("", null));
            case NULL_AND_EMPTY_EXCHANGED -> List.of(SuggestedRule.accept(null, ""), SuggestedRule.accept("", null));
            case TRAILING_WHITESPACE_ADDED, TRAILING_WHITESPACE_REMOVED ->
                onBothSides("rtrim(%s, " + BLANKS_IN_SQL + ")", column);
            case OUTER_WHITESPACE -> onBothSides("trim(%s, " + BLANKS_IN_SQL + ")", column);
            case ANY_WHITESPACE -> onBothSides("translate(%s, " + BLANKS_IN_SQL + ", '')", column);
            case UPPER_CASED -> List.of(SuggestedRule.normalize("upper(" + asText(column.source()) + ")", "{}"));
            case LOWER_CASED -> List.of(SuggestedRule.normalize("lower(" + asText(column.source()) + ")", "{}"));
            case ANY_CASE -> onBothSides("lower(%s)", column);
            case ZEROS_DROPPED, ZEROS_ADDED, ANY_ZEROS -> onBothSides("ltrim(%s, '0')", column);
            default -> List.of();
        };
    }

    private static List<SuggestedRule> onBothSides(String template, ColumnPair column) {
        return List.of(SuggestedRule.normalize(
                template.formatted(asText(column.source())), template.formatted(asText(column.target()))));
    }

    static String asText(Column column) {
        return column.type().kind().isText() ? "{}" : "CAST({} AS VARCHAR)";
    }
}

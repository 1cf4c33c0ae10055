package dev.loadproof.comparison.cause;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnDiagnoserTest {

    private static ColumnDiagnoser of(Kind kind) {
        Column column = new Column("c", ColumnType.of(kind, kind.name()), true);
        return new ColumnDiagnoser(new ColumnPair(column, column));
    }

    private static String verdictOn(ColumnDiagnoser evidence) {
        return evidence.pattern()
                .map(pattern -> pattern.cause() + ": " + pattern.detail())
                .orElse("none");
    }

    /** Changes are written source>target, with ~ for NULL. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            TEXT      | ~>;~>                                     | NULL_VS_EMPTY: NULL became ''
            TEXT      | >~                                        | NULL_VS_EMPTY: '' became NULL
            TEXT      | >~;~>                                     | NULL_VS_EMPTY: NULL and '' exchanged
            TEXT      | a>~;>~                                    | BECAME_NULL: became NULL
            TEXT      | ~>a                                       | none
            TEXT      | abc>                                      | none
            TEXT      | "a  >a;bb >bb"                            | WHITESPACE: trailing whitespace removed
            TEXT      | a> a;b>b\u00a0;c>c\t;d> d                 | WHITESPACE: whitespace differs at the ends
            TEXT      | a  b>a b                                  | WHITESPACE: only whitespace differs
            TEXT      | Straße>STRASSE;title>TITLE                | LETTER_CASE: turned to upper case
            TEXT      | TITLE>title                               | LETTER_CASE: turned to lower case
            TEXT      | new york>New York                         | LETTER_CASE: only letter case differs
            TEXT      | 007>7;04G>4G;000>0                        | LEADING_ZEROS: leading zeros dropped
            TEXT      | 0>                                        | none
            TEXT      | abcd>abc;😀😀😀😀>😀😀😀;ab cd>ab         | TRUNCATED: cut at 3 characters
            TEXT      | abcde>abcd;ééé>éé;aéé>aé                  | TRUNCATED: cut at 4 bytes
            TEXT      | abcd>abc;abc>ab;abcde>abcd                | TRUNCATED: cut short, at no one length
            TEXT      | abc>abcd                                  | none
            TEXT      | é>Ã©;€5>â‚¬5;ü>ÃƒÂ¼                       | ENCODING: UTF-8 read as Latin-1
            TEXT      | Ã©>é                                      | ENCODING: the source has UTF-8 read as Latin-1
            TEXT      | Zürich>Z?rich;東京>??;é>\ufffd            | ENCODING: characters outside ASCII replaced or dropped
            TEXT      | é>e\u0301                                 | ENCODING: in another Unicode normal form
            TEXT      | Zürich>Zurich                             | ENCODING: accents dropped
            TEXT      | 東京>大阪                                 | none
            TEXT      | 東京都>東京                               | TRUNCATED: cut at 2 characters
            TEXT      | 1e999999999>1                             | TRUNCATED: cut at 1 character
            TEXT      | 1.98>2.00;3.96>4.00                       | ROUNDED: rounded to whole numbers
            DECIMAL   | 1.98>2;0.25>0.3;0.25>0.2;-0.04>0          | ROUNDED: rounded to 1 place
            DECIMAL   | 1.99>1.9;-2.58>-2.5                       | ROUNDED: rounded down to 1 place
            INTEGER   | 1044>1000;264>300;851>900                 | ROUNDED: rounded to the nearest 100
            INTEGER   | 11>10                                     | none
            INTEGER   | 11>0;25>0;31>0                            | none
            FLOAT     | 0.1>0.10000000149011612;0.7>0.699999988079071 | ROUNDED: rounded to a 4-byte float
            FLOAT     | 0.1>0.10000000000000002;0.7>0.7000000000000001;3>3.0000000000000004 | none
            FLOAT     | NaN>1                                     | none
            DECIMAL   | 1.98>198                                  | SCALED: 100 times the source
            INTEGER   | 5>-5                                      | SCALED: -1 times the source
            FLOAT     | 1>1.609344;2>3.218688;10>16.09344         | SCALED: 1.60934 times the source
            INTEGER   | 1>4711;1>4711;1>4711                      | none
            BOOLEAN   | 1>0                                       | none
            TIMESTAMP | 2026-03-01 22:00:00>2026-03-02 03:30:00   | TIME_SHIFT: shifted by +05:30
            TIME      | 22:00:00>03:30:00;01:00:00>06:30:00       | TIME_SHIFT: shifted by +05:30
            DATE      | 2026-03-01>2026-02-28                     | TIME_SHIFT: shifted by -1 day
            DATE      | 2026-03-01>2019-07-12                     | none
            DATE      | infinity>2019-07-12                       | none
            DATE      | 0001-01-01>9999-12-31                     | none
            TIMESTAMP | 2026-01-09 12:00:00>2026-01-09 07:00:00;2026-07-09 12:00:00>2026-07-09 08:00:00 | TIME_SHIFT: shifted by -05:00 or -04:00, following daylight saving time
            TIMESTAMP | 2026-01-09 12:00:00>2026-01-09 13:00:00;2026-01-10 12:00:00>2026-01-10 14:00:00 | none
            TIMESTAMP | 2026-03-01 06:00:00.123>2026-03-01 06:00:00 | TIME_PRECISION: cut to whole seconds
            TIME      | 06:00:00.1239>06:00:00.124                | TIME_PRECISION: rounded to milliseconds
            TIMESTAMP | 2026-03-01 06:10:00>2026-03-01 00:00:00   | TIME_PRECISION: cut to the date
            DATE      | 2026-03-04>2026-04-03                     | DAY_MONTH_SWAPPED: day and month swapped
            """)
    void namesWhatHappened(Kind kind, String changes, String expected) {
        ColumnDiagnoser evidence = of(kind);
        for (String change : changes.split(";", -1)) {
            String[] sides = change.split(">", -1);
            evidence.add(sides[0].equals("~") ? null : sides[0], sides[1].equals("~") ? null : sides[1]);
        }
        assertThat(verdictOn(evidence)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"1000, 100, true", "1000, 101, false", "400000, 32000, true", "400000, 48000, false"})
    void aCauseExplainsNineInTenEvenIfTheOthersComeFirst(int changes, int others, boolean isNamed) {
        ColumnDiagnoser evidence = of(Kind.INTEGER);
        Random random = new Random(7);
        for (int i = 1; i <= changes; i++) {
            evidence.add(String.valueOf(i), String.valueOf(i <= others ? -2L - random.nextInt(1 << 30) : 100L * i));
        }
        assertThat(verdictOn(evidence)).isEqualTo(isNamed ? "SCALED: 100 times the source" : "none");
    }

    @Test
    void recurringExchangesAreOfferedAsRulesUnlessValuesAreHidden() {
        ColumnDiagnoser evidence = of(Kind.TEXT);
        evidence.add("UK", "G\"B\u2028");
        evidence.add("UK", "G\"B\u2028");

        assertThat(evidence.rules(true))
                .extracting(rule -> rule.yaml("no"))
                .containsExactly("{column: \"no\", source: \"UK\", target: \"G\\\"B\\U00002028\"}");
        assertThat(evidence.rules(false)).isEmpty();
    }
}

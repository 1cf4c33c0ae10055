package dev.loadproof.report.export;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EscapingTest {
    @Test
    void aCsvFieldIsQuotedWhereverASpreadsheetMightSplitIt() {
        assertThat(Stream.of("wh:a.b", "", null, "a,b", "a;=1", "a\t=1", "a\"b", "a\n")
                        .map(CsvReport::field))
                .containsExactly("wh:a.b", "", "", "\"a,b\"", "\"a;=1\"", "\"a\t=1\"", "\"a\"\"b\"", "\"a\n\"");
    }

    @Test
    void noCsvFieldStartsAFormula() {
        assertThat(Stream.of("=1", " +1", "-1", "@a", "＝1", "\t1").map(CsvReport::field))
                .containsExactly("'=1", "' +1", "'-1", "'@a", "'＝1", "\"'\t1\"");
    }

    @Test
    void whatXmlCannotHoldIsReplaced() {
        assertThat(Markup.printable("a\u0001\uD800\uFFFF\uD83D\uDE00")).isEqualTo("a\\u0001\uFFFD\uFFFD\uD83D\uDE00");
    }
}

package dev.loadproof.model.outcome;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.option.TableOptions;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DisclosureTest {
    private static Disclosure masking(String option, Object value) {
        return Disclosure.of(TableOptions.of(Map.of("mask", "ssn", option, value)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
    day                  | true
    lessn                | true
    day = 'ssn'          | true
    t.day                | true
    ssn                  | false
    upper("SSN")         | false
    left(t.ssn, 3)       | false
    CAST(t AS text)      | false
    concat(COLUMNS('s')) | false
    """)
    void hidesPartitionsThatComeFromAMaskedColumn(String by, boolean isShown) {
        Disclosure disclosure = masking("partition-by", by);

        assertThat(disclosure.partitions(Arrays.asList("x", null)))
                .isEqualTo(isShown ? Arrays.asList("x", null) : List.of("***", "***"));
        assertThat(disclosure.sql(List.of("SELECT 'x'"), true).get(0).contains("'x'"))
                .isEqualTo(isShown);
        assertThat(disclosure.options(Map.of("sample-partitions", "[\"x\"]")).containsValue("***"))
                .isEqualTo(!isShown);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
    id, ssn, upper(v) AS v                      | true
    SELECT t.ssn, t.v FROM {table} t            | true
    ssn AS v, ssn                               | false
    ssn, lower(ssn) v                           | false
    ssn, concat(id, ssn, id) AS v               | false
    ssn, to_json(t) AS v                        | false
    SELECT v FROM {} UNION SELECT ssn FROM {}   | false
    """)
    void hidesAllThatASelectMayHaveMadeOfAMaskedColumn(String select, boolean isShown) {
        assertThat(masking("select", select).shows("v")).isEqualTo(isShown);
    }

    @Test
    void masksBothNamesOfARenamedColumnAndItsNulls() {
        Map<String, String> cells = new HashMap<>(Map.of("tax_id", "1", "v", "2"));
        cells.put("SSN", null);

        CellValues.Row row =
                masking("rename", Map.of("ssn", "tax_id")).row(CellValues.Change.ADDED, null, cells, null, cells);

        assertThat(List.of(row.key(), row.target())).containsOnly(Map.of("SSN", "***", "tax_id", "***", "v", "2"));
    }

    @Test
    void showsAMetricOnlyIfItCountsOrReadsNoMaskedColumn() {
        CellValues.Metric measured = new CellValues.Metric(false, null, "v", "top", "a", "b", false);
        Disclosure disclosure = masking("key", "id");

        assertThat(disclosure.metric(measured, null)).isEqualTo(measured);
        assertThat(disclosure.metric(measured, List.of("v", "max({})"))).isEqualTo(measured);
        assertThat(disclosure.metric(measured, List.of("v", "max(ssn)")).source())
                .isEqualTo("***");
    }

    @Test
    void withholdsAnEnginesTextWhereItCouldQuoteACell() {
        LoadproofException failure = LoadproofException.invalid("no relation 123-45")
                .orWithoutEngineText("withheld")
                .andThat("Nothing changed.");

        assertThat(Disclosure.EVERYTHING.reasonOf(failure)).isEqualTo("no relation 123-45 Nothing changed.");
        assertThat(List.of(
                        masking("key", "id").detailOf(failure),
                        Disclosure.of(TableOptions.of(Map.of("where", "v > 1"))).reasonOf(failure)))
                .containsOnly("withheld Nothing changed.");
    }
}

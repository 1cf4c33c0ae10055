package dev.loadproof.config;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlGuardTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "status <> 'draft; select' AND (total >= 1.5e3 OR \"from\" IS NULL)",
                "load_day < date '2025-03-02'",
                "extract(year FROM day) IN (2025, 2026) AND a IS NOT DISTINCT FROM b",
                "upper(name) LIKE 'O''%' AND amount::decimal(10, 2) > -1"
            })
    void letsOrdinaryConditionsThrough(String sql) {
        assertThatCode(() -> SqlGuard.checkExpression("where", sql)).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "true; DROP TABLE t",
                "true) OR (true",
                "a IN (SELECT 1)",
                "a IN (FROM 'other.csv')",
                "trim((FROM 'other.csv')) = ''",
                "read_text('other.csv') IS NULL",
                "\"read_text\"('other.csv') IS NULL",
                "('other.csv').read_text IS NULL",
                "a = 1 -- more",
                "a = 1 /* more */",
                "a = E'\\'' ",
                "a = $$x$$",
                "(a = 1",
                "a IN (TABLE t)"
            })
    void refusesWhatCouldReadOrWriteMore(String sql) {
        assertThatThrownBy(() -> SqlGuard.checkExpression("where", sql)).hasMessageContaining("is not allowed");
    }
}

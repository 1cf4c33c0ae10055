package dev.loadproof.model.option;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SqlTextTest {
    static Stream<Arguments> texts() {
        return Stream.of(
                Arguments.of("upper({}) || {table}", "upper(X) || X"),
                Arguments.of("coalesce({}, '{}')", "coalesce(X, '{}')"),
                Arguments.of("'it''s {}' || {}", "'it''s {}' || X"),
                Arguments.of("\"{}\" + `{}` + {}", "\"{}\" + `{}` + X"),
                Arguments.of("{} -- {}\n/* {} ' */ {}", "X -- {}\n/* {} ' */ X"),
                Arguments.of("$$ {} $$ || $a${}$a$ || {} || $1", "$$ {} $$ || $a${}$a$ || X || $1"),
                Arguments.of("replace({}, '\\', '{}')", "replace(X, '\\', '{}')"),
                Arguments.of("E'\\'{}' || {}", "E'\\'{}' || X"),
                Arguments.of("'a\\'{}\\'b' || {}", "'a\\'{}\\'b' || X"),
                Arguments.of("attrs <> '{table}' AND \"{table}\" = 1", "attrs <> '{table}' AND \"{table}\" = 1"));
    }

    @ParameterizedTest
    @MethodSource("texts")
    void fillsInOnlyPlaceholdersThatAreCode(String sql, String filledIn) {
        assertThat(SqlText.filledIn(sql, "X")).isEqualTo(filledIn);
        assertThat(SqlText.hasPlaceholder(sql)).isEqualTo(!sql.equals(filledIn));
    }

    @Test
    void takesTheValueAsItIs() {
        assertThat(SqlText.filledIn("{}", "t.\"$1\\{}\"")).isEqualTo("t.\"$1\\{}\"");
    }
}

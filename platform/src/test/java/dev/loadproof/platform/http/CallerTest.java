package dev.loadproof.platform.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadproof.configuration.HttpSettings.TokenRole;
import dev.loadproof.model.reference.TableReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CallerTest {
    private static Caller limitedTo(String... grants) {
        return new Caller(
                "team",
                TokenRole.RUN,
                Stream.of(grants).map(TableReference::parse).toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            wh:sales.orders  | WH:Sales.ORDERS          | true
            wh:sales.orders  | wh:"sales"."orders"      | true
            wh:sales.orders  | wh:sales.orders@before:7 | true
            wh:sales.orders  | wh:sales.orders2         | false
            wh:sales.orders  | wh:sales.orders*         | false
            wh:sales.orders  | wh:orders                | false
            wh:sales.orders  | wh:other.sales.orders    | false
            wh:sales.orders  | lake:sales.orders        | false
            wh:sales.orders  | wh:sales."orders@x"      | false
            wh:sales."o*"    | wh:sales.orders          | false
            wh:sales.*       | wh:sales.orders          | true
            wh:sales.*       | wh:sales.o*              | true
            wh:sales.*       | wh:hr.orders             | false
            wh:sales.*       | wh:"sales.orders"        | false
            wh:sales.*       | wh:sales."orders         | false
            wh:sales.o*      | wh:sales.*               | false
            wh:sales.part_?  | wh:sales.part_1          | true
            wh:sales.part_?  | wh:sales.part_*          | false
            wh:*             | wh:hr.salaries           | true
            wh:*             | lake:hr.salaries         | false
            wh:*             | salaries.csv             | false
            """)
    void aGrantCoversOnlyWhatItSpells(String grant, String table, boolean isCovered) {
        assertThat(limitedTo(grant).mayTouch(table)).isEqualTo(isCovered);
    }

    @Test
    void bothSidesNeedAGrantAndFilesGoWithTheirTable() {
        Caller caller = limitedTo("wh:old.*", "wh:new.*");
        assertThat(caller.mayTouch("wh:old.t", "wh:new.t")).isTrue();
        assertThat(caller.mayTouch("t.csv", "wh:new.t")).isTrue();
        assertThat(caller.mayTouch("wh:new.t", "wh:hr.t")).isFalse();
        assertThat(caller.mayTouch("a.csv", "b.csv")).isFalse();
        assertThatThrownBy(() -> caller.requireTables("wh:hr.t", "wh:new.t"))
                .hasMessageContainingAll("team", "does not cover wh:hr.t and wh:new.t");
    }

    @Test
    void onlyATokenWithoutAListTouchesEverything() {
        assertThat(Caller.LOCAL.mayTouch("a.csv", "b.csv")).isTrue();
        assertThat(limitedTo().mayTouch("wh:a.t")).isFalse();
        assertThatThrownBy(limitedTo("wh:*")::requireAllTables).hasMessageContaining("without a limit on tables");
    }

    @Test
    void aRoleIncludesThoseBelowIt() {
        Caller caller = new Caller("analyst", TokenRole.ROWS, null);
        assertThat(Stream.of(TokenRole.values()).filter(caller::has)).containsExactly(TokenRole.READ, TokenRole.ROWS);
        assertThatThrownBy(() -> caller.require(TokenRole.RUN))
                .hasMessage("The token analyst may not run and load. Use one with the role run.");
    }
}

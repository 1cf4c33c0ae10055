package dev.loadproof.warehouse.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadproof.model.reference.Database;
import dev.loadproof.warehouse.Engine;
import dev.loadproof.warehouse.ValueSql;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Operand;
import java.sql.SQLException;
import java.sql.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The mappings of the databases that no test can start, as their drivers' documentation describes the columns. */
class VendorTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
 ORACLE, 93, DATE, 7, 0, TIMESTAMP, -1
 ORACLE, 2, NUMBER, 0, -127, DECIMAL, -1
 ORACLE, 2, NUMBER, 5, -2, DECIMAL, 7
 ORACLE, 101, BINARY_DOUBLE, 8, 0, FLOAT, 64
 ORACLE, -102, TIMESTAMP WITH LOCAL TIME ZONE, 0, 6, ZONED_TIMESTAMP, -1
 SQL_SERVER, -155, datetimeoffset, 34, 7, ZONED_TIMESTAMP, -1
 SQL_SERVER, -7, bit, 1, 0, BOOLEAN, -1
 SQL_SERVER, 1, uniqueidentifier, 36, 0, UUID, -1
 SQL_SERVER, -9, nvarchar, 1073741823, 0, TEXT, -1
 REDSHIFT, 93, timestamptz, 35, 6, ZONED_TIMESTAMP, -1
 REDSHIFT, -1, super, 0, 0, JSON, -1
 TERADATA, 2, NUMBER, 40, 0, DECIMAL, -1
 TERADATA, 1, CHAR, 5, 0, PADDED_TEXT, 5
 """)
    void mapsTypes(Vendor vendor, int code, String name, int size, int scale, Kind kind, int mappedSize) {
        assertThat(JdbcTypes.of(vendor, code, name, size, scale))
                .extracting(ColumnType::kind, ColumnType::size)
                .containsExactly(kind, mappedSize);
    }

    /** Connects to nothing. */
    private static Engine engineFor(String url) {
        return new Jdbc.Factory().create(new Database("db", url, null, null), true);
    }

    @ParameterizedTest
    @CsvSource({
        "sqlserver, 18456, S0001, refused the login",
        "sqlserver, 208, S0002, reports: its text",
        "oracle, 1017, 72000, refused the login",
        "oracle, 1722, 22018, withheld",
        "teradata, 3807, HY000, reports: its text"
    })
    void knowsVendorsOwnErrorCodes(String scheme, int code, String state, String words) {
        assertThat(engineFor("jdbc:" + scheme + "://h")
                        .explain(new SQLException("its text", state, code))
                        .message())
                .contains(words);
    }

    @Test
    void asksForNothingThatAVendorWouldLoseOrRefuse() {
        ValueSql oracle = engineFor("jdbc:oracle:thin:@h").values();
        assertThatThrownBy(() -> oracle.toTextSql(
                        Operand.of("t.SHAPE", JdbcTypes.of(Vendor.ORACLE, Types.STRUCT, "MDSYS.SDO_GEOMETRY", 0, 0))))
                .hasMessageContaining("column SHAPE");
        assertThat(oracle.canGroupBy(JdbcTypes.of(Vendor.ORACLE, Types.CLOB, "CLOB", 4000, 0)))
                .isFalse();
        assertThat(oracle.momentLiteral("2026-01-02")).isEqualTo("DATE '2026-01-02'");
        assertThat(engineFor("jdbc:teradata://h")
                        .values()
                        .toTextSql(Operand.of("v", ColumnType.temporal(Kind.ZONED_TIMESTAMP, "", 6))))
                .contains("FORMAT 'YYYY-MM-DDBHH:MI:SS.S(6)Z'");
    }

    @Test
    void quotesNamesAndLimitsRows() {
        assertThat(engineFor("jdbc:sqlserver://h").quote("a]b")).isEqualTo("[a]]b]");
        assertThat(engineFor("jdbc:mysql://h").quote("a`b")).isEqualTo("`a``b`");
        assertThat(engineFor("jdbc:teradata://h").limited("SELECT a FROM t", 5)).isEqualTo("SELECT TOP 5 a FROM t");
        assertThat(engineFor("jdbc:oracle:thin:@h").limited("SELECT a FROM t", 5))
                .endsWith("FETCH FIRST 5 ROWS ONLY");
    }
}

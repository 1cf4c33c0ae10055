package dev.loadproof.comparison.repair;

import dev.loadproof.warehouse.repair.RepairSql;
import java.io.PrintWriter;
import java.util.regex.Pattern;

/** The text of a repair, as it is written. */
record Script(PrintWriter out) {

    private static final Pattern UNSAFE = Pattern.compile("[\\p{Cntrl}\\p{Cs}\\v]+|<(?=%)|&(?=[\\w{])");

    void statement(String sql) {
        out.append(sql).append(";\n");
    }

    void comment(String text) {
        out.append("-- ").append(oneLine(text)).append('\n');
    }

    void paragraph(String title) {
        out.append('\n');
        comment(title);
    }

    /** A name or a value must not end the comment, nor pass for a client's variable or the end of a statement. */
    static String oneLine(String text) {
        return UNSAFE.matcher(text).replaceAll(" ").replace(';', ',');
    }

    /** Fails, and so ends the transaction, if there are such rows. A cast is the one way to fail that every engine has. */
    void failIfAny(String rows, String message, RepairSql sql) {
        statement("SELECT CAST(CASE WHEN count(*) = 0 THEN '0' ELSE " + sql.literal(message)
                + " END AS INTEGER) AS problems FROM " + rows);
    }
}

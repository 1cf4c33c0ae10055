package dev.loadproof.warehouse.jdbc;

import java.sql.SQLException;

/** The standard SQLSTATE of an error, for drivers that give none, or one of their own. */
final class VendorErrors {
    private static final String LOGIN = "28000";
    private static final String DEADLOCK = "40001";
    private static final String NAME_OR_SYNTAX = "42000";

    private VendorErrors() {}

    static SQLException withStandardState(Vendor vendor, SQLException failure) {
        int code = failure.getErrorCode();
        String state = switch (vendor) {
            case SQLITE ->
                String.valueOf(failure.getMessage())
                                .matches("(?s).*(no such |syntax error|SQLITE_CANTOPEN|SQLITE_NOTADB).*")
                        ? NAME_OR_SYNTAX
                        : null;
            case SQL_SERVER ->
                switch (code) {
                    case 4060, 18452, 18456, 18486, 18487, 18488 -> LOGIN;
                    case 1205 -> DEADLOCK;
                    case 102, 156, 195, 207, 208, 229, 230, 916, 4104 -> NAME_OR_SYNTAX;
                    default -> null;
                };
            case ORACLE ->
                switch (code) {
                    case 1017, 1045, 28000, 28001 -> LOGIN;
                    case 60 -> DEADLOCK;
                    case 900, 904, 907, 933, 936, 942, 980, 1031, 4063 -> NAME_OR_SYNTAX;
                    default -> null;
                };
            case TERADATA ->
                switch (code) {
                    case 8017 -> LOGIN;
                    case 2631 -> DEADLOCK;
                    case 3523, 3706, 3707, 3802, 3807, 3810, 5628 -> NAME_OR_SYNTAX;
                    default -> null;
                };
            default -> null;
        };
        return state == null ? failure : new SQLException(failure.getMessage(), state, code);
    }
}

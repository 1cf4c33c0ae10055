package dev.loadproof.warehouse.snowflake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.model.reference.Database;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;

class LoginTest {
    private static Properties propertiesOf(String parameters) {
        String url = "jdbc:snowflake://127.0.0.1/?authenticator=" + parameters;
        return new Login(new Database("wh", url, "me", "secret"), Map.of()).properties();
    }

    @Test
    void aPersonIsAskedOnceUnlessTheUrlSaysOtherwise() {
        assertThat(propertiesOf("externalbrowser")).containsEntry("CLIENT_STORE_TEMPORARY_CREDENTIAL", "true");
        assertThat(propertiesOf("username_password_mfa")).containsEntry("CLIENT_REQUEST_MFA_TOKEN", "true");
        assertThat(propertiesOf("externalbrowser&client_store_temporary_credential=false"))
                .doesNotContainKey("CLIENT_STORE_TEMPORARY_CREDENTIAL");
    }
}

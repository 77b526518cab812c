package rigbay.opengl.egl;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import rigbay.api.Device;
import rigbay.api.Endpoint;

class EglDeviceTest {
  private static final Optional<String> ADDRESS = Optional.of("0000:0a:00.0");
  private static final String FIRST = "00000000-0000-0000-0000-000000000001";
  private static final String SECOND = "00000000-0000-0000-0000-000000000002";

  private final EglDevice listed = new EglDevice(1, Optional.of(FIRST), ADDRESS, false);

  @Test
  void aWholeCardIsKnownByItsAddress() {
    assertThat(listed.is(device(SECOND, Map.of()))).isTrue();
  }

  @Test
  void aPartOfACardIsKnownOnlyByItsUuid() {
    assertThat(listed.is(device(FIRST, Map.of(Endpoint.DEVICE_PART, "0")))).isTrue();
    assertThat(listed.is(device(SECOND, Map.of(Endpoint.DEVICE_PART, "1")))).isFalse();
  }

  private static Device device(String uuid, Map<String, String> properties) {
    return new Device(
        "gpu0",
        "gpu",
        Optional.empty(),
        Optional.empty(),
        Optional.of(uuid),
        ADDRESS,
        false,
        Map.of(),
        Map.of(),
        List.of(new Endpoint("opencl", "driver", "platform", 0, properties)));
  }
}

package rigbay.system.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonParser;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rigbay.api.Lease;
import rigbay.api.Request;
import rigbay.embed.Rigbay;
import rigbay.simulator.Card;
import rigbay.simulator.Fault;
import rigbay.simulator.Platform;
import rigbay.simulator.Stage;
import rigbay.system.Child;
import rigbay.system.Sandbox;
import rigbay.system.tags.Workstation;

/** Devices that are tied to no hardware are offered, and their tags used, as they are written. */
class UntiedDevicesTest {
  private static final String PUMPS =
      """
      [device_type_definitions.pump]
      flow.type = "float"
      pistons = { type = "INT", default = 2, label = "Pistons" }

      [devices.pump."große Pumpe"]
      resources = { flow = 400, pistons = 4 }
      tags = { slot = 0, serial = 'ID:"FFB3"' }

      [devices.pump.small]
      resources.flow = 200
      tags.slot = 1

      [rigbay.resolvers.slot]
      variable = "PUMP_SLOTS"
      """;

  @AutoClose private Workstation station;

  @BeforeEach
  void start(@TempDir Path folder) throws Exception {
    station = new Workstation(folder);
  }

  @Test
  void aDeviceOfAStudiosOwnTypeIsLeasedWholeUnderItsNameInAnyLocale() throws Exception {
    station.config(PUMPS);
    station.box.environment().put("LC_ALL", "C");

    Child big = station.run("pump,flow>=300", "sh", "-c", "printenv RIGBAY_DEVICES; read -r _");
    assertThat(JsonParser.object().from(big.prints("}}}").out()))
        .isEqualTo(
            Map.of("pump", Map.of("große Pumpe", Map.of("slot", "0", "serial", "ID:\"FFB3\""))));
    Child second = station.box.rigbay("run", "--device", "pump,flow>=300", "echo", "started");
    assertThat(second.prints("waiting").out()).isEmpty();
    big.tell("");
    second.prints("started");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anOldListWithNoCardLetsNoJobGoUnmaskedWhileTheDriversCannotBeAsked(boolean crashes)
      throws Exception {
    station.config("devices.gpu.declared.resources.mem = '8G'");
    station.machine.driver("nvidia", Platform.nvidia());
    Child host = station.box.host(LateJob.class).prints("leased");
    station.machine.lists("nvidia", Platform.nvidia(Card.nvidia(1), Card.nvidia(2)));
    // Or the status of a process that the kernel has killed for lack of memory.
    station.machine.faults(
        "nvidia", crashes ? Fault.crash(Stage.LOAD) : Fault.exit(Stage.LOAD, 128 + 9));
    host.tell("");

    assertThat(host.exits(1).err()).contains("cannot tell whether there is a card to mask");
  }

  /** Leases a card, and works out a job's variables once it has read a line. */
  static final class LateJob {
    public static void main(String[] arguments) throws Exception {
      try (Rigbay rigbay = Rigbay.start();
          Lease lease = rigbay.devices().lease(Request.of("gpu"))) {
        System.out.println("leased");
        System.in.read();
        System.out.println(lease.variables());
      }
    }
  }

  @Test
  void aRigbayInsideAJobHasTheConfigThatTheCommandLineNamed() throws Exception {
    station.config(PUMPS);
    station.box.environment().remove("RIGBAY_CONFIG");
    String inner = "cd / && '" + Sandbox.HOME.resolve("bin/rigbay") + "' devices";

    Child job =
        station.box.rigbay("run", "--config=worker.toml", "--device=pump", "sh", "-c", inner);
    assertThat(job.exits(0).out()).contains("small").doesNotContain("Pumpe");
  }
}

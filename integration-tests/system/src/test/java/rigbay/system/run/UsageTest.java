package rigbay.system.run;

import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonObject;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rigbay.api.Request;
import rigbay.embed.Rigbay;
import rigbay.simulator.Card;
import rigbay.simulator.Fault;
import rigbay.simulator.Machine;
import rigbay.simulator.Platform;
import rigbay.simulator.Stage;
import rigbay.simulator.Use;
import rigbay.system.Child;

/** The figures of simulated cards: two of NVIDIA's, and one of AMD's. */
class UsageTest extends JobFixture {
  private static final Card[] NVIDIA = {Card.nvidia(1), Card.nvidia(2)};
  private static final Card AMD = Card.amd(3);
  private static final long GIB = 1L << 30;

  private Machine machine;
  private long stranger;

  @BeforeEach
  void install() throws Exception {
    machine =
        simulate()
            .driver("nvidia", Platform.nvidia(NVIDIA).masks(Platform.Masks.CUDA))
            .cuda(NVIDIA)
            .driver("amd", Platform.amd(AMD));
    stranger = sandbox.start(List.of("sleep", "600")).process().pid();
    machine
        .nvml(new Use(NVIDIA[0], 80, 61, Map.of(stranger, GIB)))
        .amdgpu(new Use(AMD, 7, 44, Map.of(stranger, 2 * GIB)));
  }

  private JsonObject usage(int device) throws Exception {
    return status().getArray("devices").getObject(device).getObject("usage");
  }

  @Test
  void eachVendorsFiguresAreGivenAndUnknownOnesLeftOut() throws Exception {
    assertThat(usage(0))
        .containsAllEntriesOf(Map.of("memory", (int) GIB, "utilization", 80, "temperature", 61));
    assertThat(usage(0).getArray("processes"))
        .containsExactly(
            Map.of(
                "pid", (int) stranger, "program", "sleep", "memory", (int) GIB, "lease", "none"));
    assertThat(usage(1)).containsEntry("utilization", 0).doesNotContainKey("temperature");
    assertThat(usage(2))
        .containsAllEntriesOf(
            Map.of("memory", 2 * GIB, "utilization", 7, "temperature", 44, "unleased", true));
    assertThat(usage(2).getArray("processes").getObject(0).getLong("pid")).isEqualTo(stranger);
  }

  @Test
  void aCardInUseWithNoLeaseGoesLast() throws Exception {
    for (Card expected : List.of(NVIDIA[1], NVIDIA[0])) {
      assertThat(holder("--verbose --device gpu,vendor=nvidia").err()).contains(expected.uuid());
    }
  }

  @Test
  void theFiguresOfAJobThatHasEndedAreNotShownAsAStrangers() throws Exception {
    Child host = sandbox.host(Watcher.class).prints("started");
    machine.nvml(new Use(NVIDIA[0], 80, 61, Map.of()));
    assertThat(usage(0)).containsEntry("utilization", 80);
    machine.nvml(new Use(NVIDIA[0], 0, 61, Map.of()));
    host.tell("");

    assertThat(host.exits(0).out()).endsWith("unleased: false\n");
  }

  /** Once it has read a line, it leases one of several cards, and then asks about the first. */
  static final class Watcher {
    public static void main(String[] arguments) throws Exception {
      try (Rigbay rigbay = Rigbay.start()) {
        rigbay.devices().list();
        System.out.println("started");
        System.in.read();
        rigbay.devices().lease(Request.of("gpu")).close();
        var first = rigbay.devices().statusWithUsage().devices().get(0);
        System.out.println("unleased: " + first.usage().orElseThrow().unleased());
      }
    }
  }

  @Test
  void aLibraryThatCrashesOrHangsCostsOnlyItsOwnFigures() throws Exception {
    for (Fault fault : List.of(Fault.crash(Stage.USAGE), Fault.hang(Stage.USAGE))) {
      machine.nvml().faults(Machine.NVML, fault);
      sandbox.environment().put("RIGBAY_USAGE_TIMEOUT", "3s");
      JsonObject status = status();
      assertThat(status.getArray("devices").getObject(0)).doesNotContainKey("usage");
      assertThat(status.getArray("devices").getObject(2).getObject("usage"))
          .containsEntry("temperature", 44);
      assertThat(status.getArray("problems").toString())
          .contains("rigbay.cuda", "failed to read usage");
      assertThat(tryCard().exits(0).err()).isEmpty();
    }
  }

  @Test
  void eachSliceOfACardHasItsOwnProcesses() throws Exception {
    Card[] slices = {NVIDIA[0].slice(1), NVIDIA[0].slice(2)};
    machine.driver("nvidia").cuda(slices).nvml(new Use(slices[1], 0, 50, Map.of(stranger, GIB)));
    assertThat(usage(0).getArray("processes")).isEmpty();
    assertThat(usage(1).getArray("processes")).hasSize(1);
    assertThat(usage(1)).doesNotContainKey("utilization");
  }
}

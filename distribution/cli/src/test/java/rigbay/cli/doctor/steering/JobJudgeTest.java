package rigbay.cli.doctor.steering;

import static org.assertj.core.api.Assertions.assertThat;
import static rigbay.cli.doctor.steering.Finding.Result.EXACT;
import static rigbay.cli.doctor.steering.Finding.Result.POINTED;
import static rigbay.cli.doctor.steering.Finding.Result.UNKNOWN;
import static rigbay.cli.doctor.steering.Finding.Result.UNMASKED;
import static rigbay.cli.doctor.steering.Finding.Result.WRONG;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import rigbay.api.Device;
import rigbay.api.Endpoint;
import rigbay.cli.doctor.steering.Finding.Result;

class JobJudgeTest {
  private static final String NVIDIA = "NVIDIA Corporation";
  private static final ListedDevice A = listed("a", "0000:01:00.0");
  private static final ListedDevice B = listed("b", "0000:02:00.0");

  private final Map<String, String> environment = new HashMap<>();

  /** The first is leased. */
  private List<Device> known = List.of(device("gpu0", A), device("gpu1", B));

  private static ListedDevice listed(String uuid, String pci) {
    return new ListedDevice("Model", ListedDevice.GPU, uuid, pci);
  }

  private static Device device(String name, ListedDevice as) {
    var endpoint =
        new Endpoint("opencl", "x.icd", "X", 0, Map.of(Endpoint.PLATFORM_VENDOR, NVIDIA));
    return new Device(
        name,
        "gpu",
        Optional.of(as.name()),
        Optional.empty(),
        Optional.of(as.uuid()),
        Optional.of(as.pci()),
        false,
        Map.of(),
        Map.of(),
        List.of(endpoint));
  }

  private static Listing cuda(ListedDevice... devices) {
    return Listing.of(GpuRuntime.CUDA, NVIDIA, "", List.of(devices));
  }

  private static Listing openCl(ListedDevice... devices) {
    return Listing.of(GpuRuntime.OPENCL, NVIDIA, "", List.of(devices));
  }

  private static Listing vulkan(ListedDevice... devices) {
    return Listing.of(GpuRuntime.VULKAN, "", "", List.of(devices));
  }

  private Result judge(Listing outside, Listing... inside) {
    List<Finding> findings =
        new JobJudge(
                new CardIdentifier(known), List.of(outside), Optional.of(known.get(0)), environment)
            .judge(List.of(inside));
    assertThat(findings).hasSize(1);
    return findings.get(0).result();
  }

  @Test
  void onlyTheLeasedCardAloneIsExact() {
    assertThat(judge(cuda(A, B), cuda(A))).isEqualTo(EXACT);
    assertThat(judge(cuda(A, B), cuda(B))).isEqualTo(WRONG);
    assertThat(judge(cuda(A, B), cuda(A, B))).isEqualTo(WRONG);
    assertThat(judge(cuda(A, B), cuda(listed("c", "0000:09:00.0")))).isEqualTo(WRONG);
  }

  @Test
  void seeingNothingIsRightOnlyWhereTheCardIsNotTheRuntimes() {
    assertThat(judge(cuda(B), cuda())).isEqualTo(EXACT);
    assertThat(judge(cuda(A, B), cuda())).isEqualTo(WRONG);
    assertThat(judge(cuda(A, B), cuda().withError("error 101"))).isEqualTo(WRONG);
    assertThat(judge(openCl(A, B))).as("a platform that is withdrawn").isEqualTo(WRONG);
  }

  @Test
  void aRuntimeThatRefusesEverybodyIsNoFaultOfSteering() {
    Listing refusing = cuda().withError("error 803");

    assertThat(judge(refusing, refusing)).isEqualTo(UNKNOWN);
  }

  @Test
  void partsOfOneCardAreToldApartByUuidWithinTheirVendorsStack() {
    ListedDevice slice = listed("a2", A.pci());
    known = List.of(device("gpu0", A), device("gpu1", slice));

    assertThat(judge(cuda(A, slice), cuda(A))).isEqualTo(EXACT);
    assertThat(judge(cuda(A, slice), cuda(slice))).isEqualTo(WRONG);
  }

  @Test
  void anotherStacksUuidGivesWayToTheAddress() {
    ListedDevice mesas = listed("made up", A.pci());

    assertThat(judge(vulkan(mesas, B), vulkan(mesas))).isEqualTo(EXACT);
  }

  @Test
  void anAddressWithNoDomainDecidesOnlyWhereOneCardHasIt() {
    ListedDevice partial = listed("", ListedDevice.address(-1, 1, 0, 0));
    assertThat(judge(openCl(partial, B), openCl(partial))).isEqualTo(EXACT);

    known = List.of(device("gpu0", A), device("gpu1", listed("b", "0001:01:00.0")));

    assertThat(judge(openCl(partial, partial), openCl(partial))).isEqualTo(UNKNOWN);
    assertThat(judge(cuda(partial, partial), cuda(partial, partial))).isEqualTo(WRONG);
  }

  @Test
  void aCardWithNoIdentityIsNeverTakenForOneOfTwins() {
    ListedDevice bare = listed("", "");

    assertThat(judge(openCl(bare, bare), openCl(bare))).isEqualTo(UNKNOWN);
  }

  @Test
  void whereOpenClIgnoresMasksHoudinisNumberDecides() {
    assertThat(judge(openCl(B, A), openCl(B, A))).isEqualTo(WRONG);

    environment.put("HOUDINI_OCL_DEVICENUMBER", "1");

    assertThat(judge(openCl(B, A), openCl(B, A))).isEqualTo(POINTED);
    assertThat(judge(openCl(B, A), openCl(A))).as("counted before the mask").isEqualTo(WRONG);
  }

  @Test
  void aPlatformThatIgnoresMasksAndLacksTheCardMustNotBeHoudinis() {
    assertThat(judge(openCl(B), openCl(B))).isEqualTo(WRONG);

    environment.put("HOUDINI_OCL_VENDOR", "Another");
    List<Listing> both =
        List.of(openCl(B), Listing.of(GpuRuntime.OPENCL, "Another", "", List.of(A)));

    assertThat(
            new JobJudge(new CardIdentifier(known), both, Optional.of(known.get(0)), environment)
                .judge(both))
        .extracting(Finding::result)
        .containsExactly(POINTED, EXACT);
  }

  @Test
  void aVendorThatIsShortenedOrMisspeltPointsAwayFromNoPlatform() {
    environment.put("HOUDINI_OCL_DEVICENUMBER", "1");
    for (String vendor : List.of("nvidia", "NVIDEA")) {
      environment.put("HOUDINI_OCL_VENDOR", vendor);

      assertThat(judge(openCl(A, B), openCl(A, B))).as(vendor).isEqualTo(WRONG);
      assertThat(judge(openCl(A, B), openCl(A))).as(vendor).isEqualTo(WRONG);
      assertThat(judge(openCl(B, A), openCl(B, A))).as(vendor).isEqualTo(POINTED);
    }
  }

  @Test
  void vulkanMayIgnoreMasksButNotFollowOneToTheWrongCard() {
    assertThat(judge(vulkan(A, B), vulkan(A, B))).isEqualTo(UNMASKED);
    assertThat(judge(vulkan(A, B), vulkan(B))).isEqualTo(WRONG);
  }
}

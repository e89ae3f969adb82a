/* Go's runtime takes its random bytes from ProcessPrng in this library, which Wine 8 lacks. */
#include <windows.h>

/* This is RtlGenRandom, under the name that advapi32 exports. */
BOOLEAN WINAPI SystemFunction036(PVOID buffer, ULONG length);

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE buffer, SIZE_T length) {
	return SystemFunction036(buffer, (ULONG)length);
}

// What stands in for a dynamic linker's shared symbols on Windows. It brings in none of <windows.h> and its macros.
#pragma once

#ifdef _WIN32

#include <boost/winapi/dll.hpp>
#include <boost/winapi/file_mapping.hpp>
#include <boost/winapi/get_current_process_id.hpp>
#include <boost/winapi/handles.hpp>
#include <boost/winapi/page_protection_flags.hpp>

#include <atomic>
#include <stdexcept>
#include <string>

extern "C" __declspec(dllimport) boost::winapi::BOOL_ BOOST_WINAPI_WINAPI_CC
    GetModuleHandleExW(boost::winapi::DWORD_, boost::winapi::LPCWSTR_, boost::winapi::HMODULE_*);

namespace rill::detail {

/// The first module of the process to call this with a `name` offers its `own` address, and every call gives that one.
/// The caller's module stays loaded, since others may hold objects whose code lies in it.
inline void* first_of_all_modules(const wchar_t* name, void* own) {
    namespace api = boost::winapi;
    constexpr api::DWORD_ pin_by_address = 1 | 4;
    api::HMODULE_ module = nullptr;
    GetModuleHandleExW(pin_by_address, static_cast<api::LPCWSTR_>(own), &module);

    const std::wstring for_process = L"Local\\" + (name + (L'_' + std::to_wstring(api::GetCurrentProcessId())));
    void* const page = api::CreateFileMappingW(api::invalid_handle_value, nullptr, api::PAGE_READWRITE_, 0, sizeof own,
                                               for_process.c_str());
    void* const slot = page ? api::MapViewOfFile(page, api::FILE_MAP_WRITE_, 0, 0, sizeof own) : nullptr;
    if (!slot) throw std::runtime_error("rill: Windows refused the page through which a program and its DLLs meet");
    void* first = nullptr;
    return std::atomic_ref(*static_cast<void**>(slot)).compare_exchange_strong(first, own) ? own : first;
}

} // namespace rill::detail

#endif

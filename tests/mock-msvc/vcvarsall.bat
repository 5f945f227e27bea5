@echo off
rem Mocks vcvarsall.bat. Like the real one, it keeps an inherited INCLUDE, sets Platform, and
rem exits with 0 when the toolset is missing. Arguments: amd64 -vcvars_ver=VERSION
if not "%~1 %~2"=="amd64 -vcvars_ver" exit /b 1
set "VCToolsInstallDir=@ROOT@\VC\Tools\MSVC\%~3"
if not exist "%VCToolsInstallDir%\include" exit /b 0
set "PATH=%VCToolsInstallDir%\bin\Hostx64\x64;%PATH%"
set "Platform=x64"
if not defined INCLUDE set "INCLUDE=%VCToolsInstallDir%\include;@INCLUDE@"
set "LIB=@LIB@"

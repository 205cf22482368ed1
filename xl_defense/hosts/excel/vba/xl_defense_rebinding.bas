Attribute VB_Name = "xl_defense_rebinding"
' Connects a workbook's calls to this add-in, wherever and by whichever program it was saved.
Option Explicit
Option Private Module

Public Sub Rebind(ByVal book As Workbook)
    Dim sheet As Worksheet, wasSaved As Boolean, isLinked As Boolean, calculation As Long
    If book.IsAddin Then Exit Sub
    On Error Resume Next ' a protected sheet keeps the formulas that it has
    wasSaved = book.Saved
    isLinked = Relink(book)
    For Each sheet In book.Worksheets
        If MentionsUs(sheet) Then
            If calculation = 0 Then calculation = Application.Calculation
            Application.Calculation = xlCalculationManual
            RebindSheet sheet, isLinked
        End If
    Next sheet
    If calculation <> 0 Then Application.Calculation = calculation
    book.Saved = wasSaved
End Sub

' Excel saves a call as a link to the add-in's path, which is dead on another computer.
Private Function Relink(ByVal book As Workbook) As Boolean
    Dim links As Variant, link As Variant
    links = book.LinkSources(xlExcelLinks)
    If Not IsArray(links) Then Exit Function
    For Each link In links
        If LCase$("\" & Replace(link, "/", "\")) Like "*\xl_defense.xlam" Then
            Relink = True
            If LCase$(link) <> LCase$(ThisWorkbook.FullName) Then book.ChangeLink link, ThisWorkbook.FullName, xlLinkTypeExcelLinks
        End If
    Next link
End Function

Private Function MentionsUs(ByVal sheet As Worksheet) As Boolean
    Dim family As Variant
    For Each family In FunctionFamilies()
        If Not sheet.UsedRange.Find(family, , xlFormulas, xlPart, , , False) Is Nothing Then MentionsUs = True
    Next family
End Function

Private Sub RebindSheet(ByVal sheet As Worksheet, ByVal isLinked As Boolean)
    Dim cell As Range
    For Each cell In sheet.UsedRange.SpecialCells(xlCellTypeFormulas).Cells
        If CallsUs(cell.Formula) Then
            If Not isLinked Or Bare(cell.Formula) <> cell.Formula Then EnterAgain cell
        End If
    Next cell
End Sub

Private Sub EnterAgain(ByVal cell As Object)
    On Error Resume Next
    If cell.HasArray Then
        If cell.Address = cell.CurrentArray.Cells(1, 1).Address Then cell.CurrentArray.FormulaArray = Bare(cell.FormulaArray)
    Else
        cell.Formula2 = Bare(cell.Formula2) ' keeps a spill
        If Err.Number = 438 Then cell.Formula = Bare(cell.Formula) ' Excel 2016 and 2019 lack it
    End If
End Sub

Private Function CallsUs(ByVal formulaText As String) As Boolean
    Dim functionName As Variant
    For Each functionName In FunctionNames()
        If InStr(1, formulaText, functionName & "(", vbTextCompare) > 0 Then CallsUs = True
    Next functionName
End Function

' Every second piece lies between quotes, and stays as it is.
Public Function Bare(ByVal formulaText As String) As String
    Dim pieces() As String, i As Long, prefix As Variant, family As Variant
    pieces = Split(formulaText, """")
    For i = 0 To UBound(pieces) Step 2
        For Each prefix In ForeignPrefixes()
            For Each family In FunctionFamilies()
                pieces(i) = Replace(pieces(i), prefix & family, family, 1, -1, vbTextCompare)
            Next family
        Next prefix
    Next i
    Bare = Join(pieces, """")
End Function
